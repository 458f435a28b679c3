import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type CurrentTask, currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { scanTraces } from '#core/review/findings/scan.ts'
import { usualSeeds } from '#core/sources/runs/missing.ts'
import { seedOf } from '#core/sources/runs/plan.ts'
import { proposeRun, runnableHere, type Wanted } from '#core/sources/runs/propose.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type ControlsReport, readThresholds } from '#shared/model/controls.ts'
import { countedRows } from '../analysis/comparison.ts'
import { readComparison } from '../analysis/read.ts'
import { needsRerun } from '../analysis/summarise.ts'
import { modelScores } from './ranking.ts'
import { controlsOf, readControlRows } from './read.ts'
import { closeModels, type Shortfall, shortfallsOf } from './repeats.ts'
import { surveyTraces } from './survey.ts'

export function readControls(job: Job, { suite, only, mostIds }: Params<'controls.read'>): ControlsReport {
  scanTraces(job, { suite, passesOnly: true })
  return job.vault.db.snapshot((db) => controlsOf(db, suite, only, job.clock(), job, mostIds))
}

export function planRepeats(job: Job, params: Params<'controls.planRepeats'>): ProposedRun {
  const { db } = job.vault
  const { id, controls } = requireSuite(db, params.suite)
  const { thresholds } = readThresholds(controls)
  const { candidates, results, shortfalls } = db.snapshot((at) => {
    const compared = readComparison(at, id, params.only)
    return {
      candidates: compared.candidates,
      ...surveyTraces(readControlRows(at, id, compared, job), thresholds),
    }
  })
  // A run of a model's name would reach its newest version.
  const names = new Map(candidates.flatMap(({ model, name, replaced }) => (replaced ? [] : [[model, name]])))
  const wanted = shortfallsOf(closeModels(modelScores(results), thresholds), shortfalls).flatMap((each) => {
    const model = names.get(each.model)
    return model === undefined ? [] : freshSeeds(each).map((seed) => ({ task: each.task, model, seed }))
  })
  return proposeRunnable(job, params, wanted)
}

export function planMissing(job: Job, params: Params<'controls.planMissing'>): ProposedRun {
  const { db } = job.vault
  const { id } = requireSuite(db, params.suite)
  const { candidates, rows, setAside, tasks } = db.snapshot((at) => {
    const compared = readComparison(at, id, params.only)
    return { ...compared, rows: countedRows(compared), setAside: compared.setAside() }
  })
  const current = new Map(currentTasks(db, id).map((task) => [task.taskRef, task]))
  const completes = new Set<number>()
  const wanted = candidates
    .filter(({ model, replaced }) => !replaced && model === (params.model ?? model))
    .flatMap(({ model, name }) => {
      const own = rows.filter((row) => row.model === model)
      const all = [...own, ...setAside.filter((row) => row.model === model)]
      for (const { run } of all) if (run !== null) completes.add(run)
      const seedsFor = usualSeeds(all, current)
      const byTask = Map.groupBy(own, ({ task }) => task)
      return [...tasks.keys()].flatMap((ref) => {
        const task = current.get(ref) as CurrentTask
        const seeds = byTask
          .get(ref)
          ?.filter(needsRerun)
          .map(({ runSeed }) => runSeed ?? seedOf(task.packet))
        return [...new Set(seeds ?? seedsFor(task))].map((seed) => ({ task: task.id, model: name, seed }))
      })
    })
  return proposeRunnable(job, { ...params, completes: [...completes] }, wanted)
}

function proposeRunnable(
  { vault }: Job,
  terms: Parameters<typeof proposeRun>[1],
  all: Wanted[],
): ProposedRun {
  const { wanted, warnings } = runnableHere(vault.db, terms.suite, all)
  if (wanted.length === 0) throw new HoldfastError('bad-input', warnings[0] ?? 'No run is missing.')
  return proposeRun(vault, terms, wanted, warnings)
}

function freshSeeds({ missing, usedSeeds }: Shortfall): number[] {
  return Array.from({ length: missing + usedSeeds.length }, (_, index) => index + 1)
    .filter((seed) => !usedSeeds.includes(seed))
    .slice(0, missing)
}
