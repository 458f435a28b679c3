import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { proposeRun, runnableTest } from '#core/sources/runs/propose.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type ControlsReport, readThresholds } from '#shared/model/controls.ts'
import { counted } from '#shared/text/display.ts'
import { controlsOf, readControlRows } from './read.ts'
import { type Shortfall, shortfalls } from './repeats.ts'
import { countedTraces } from './rows.ts'

export function readControls(
  job: Job,
  { suite, mostIds = Infinity }: Params<'controls.read'>,
): ControlsReport {
  const report = job.vault.db.snapshot((db) => controlsOf(db, suite, job.clock(), job))
  for (const each of report.controls.flatMap(({ culprits }) => culprits))
    if (each.ids.length > mostIds) each.unlisted = each.ids.splice(mostIds).length
  return report
}

export function planRepeats(job: Job, params: Params<'controls.planRepeats'>): ProposedRun {
  const { db } = job.vault
  const { id, controls } = requireSuite(db, params.suite)
  const traces = countedTraces(db.snapshot((at) => readControlRows(at, id, job)))
  const short = shortfalls(traces, readThresholds(controls).thresholds).filter(({ missing }) => missing > 0)
  if (short.length === 0) throw new HoldfastError('bad-input', 'No run is missing.')

  const isRunnable = runnableTest(db)
  const written = new Set(currentTasks(db, id).flatMap((task) => (task.packet.prompt ? task.id : [])))
  const { here = [], elsewhere = [] } = Object.groupBy(short, ({ model, task }) =>
    isRunnable(model) && written.has(task) ? 'here' : 'elsewhere',
  )
  const runs = elsewhere.reduce((sum, { missing }) => sum + missing, 0)
  const models = [...new Set(elsewhere.map(({ model }) => model))].join(', ')
  const warning = `${counted(runs, 'missing run')} can't be made here, for want of a provider or a prompt. Make them where the others were made, and import them. They are of ${models}.`
  if (here.length === 0) throw new HoldfastError('bad-input', warning)
  const wanted = here.flatMap((each) =>
    freshSeeds(each).map((seed) => ({ task: each.task, model: each.model, seed })),
  )
  return proposeRun(job.vault, params, wanted, runs > 0 ? [warning] : [])
}

function freshSeeds({ missing, usedSeeds }: Shortfall): number[] {
  return Array.from({ length: missing + usedSeeds.length }, (_, index) => index + 1)
    .filter((seed) => !usedSeeds.includes(seed))
    .slice(0, missing)
}
