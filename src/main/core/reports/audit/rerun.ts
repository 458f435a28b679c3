import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { seedOf } from '#core/sources/runs/plan.ts'
import { proposeRun, runnableTest, type Wanted } from '#core/sources/runs/propose.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { STRONG_MODELS } from '#shared/model/audit.ts'
import { counted } from '#shared/text/display.ts'
import { readScope } from './audit-task.ts'
import { strongModels } from './compare.ts'

/** Each model gets the seeds that it had before, so that the task is all that has changed. */
export function planRerun(job: Job, params: Params<'audit.planRerun'>): ProposedRun {
  const { db } = job.vault
  const scope = db.snapshot((at) => readScope(at, params.suite, job))
  const { id: task, taskRef, packet } = requireTask(db, params.suite, params.task)
  const [revision] = revisionsOf(db, taskRef)
  if (revision === undefined)
    throw new HoldfastError(
      'bad-input',
      `${task} has not been revised. Change its prompt, files or checks first.`,
    )

  const nameOf = (model: string | null): string => scope.names.get(model ?? '') ?? ''
  const strong = strongModels(scope.realRanking).map(nameOf)
  const ranked = [...new Set(scope.realRanking.map(({ model }) => nameOf(model)))]
  const models = [...new Set(params.models ?? ranked.filter(runnableTest(db)).slice(0, STRONG_MODELS))]
  if (models.length < STRONG_MODELS) {
    const cause = params.models
      ? `${models.length} were named`
      : `this suite has ${counted(models.length, 'scored model')} that can be run here. Run more models on it first`
    throw new HoldfastError('bad-input', `A rerun takes at least ${STRONG_MODELS} models, and ${cause}.`)
  }
  const traces = (scope.byTask.get(task) ?? []).filter(({ status }) => status !== 'error')
  const wanted = models.flatMap((model): Wanted[] => {
    const seedsOf = (earlier: boolean): Set<number> =>
      new Set(
        traces.flatMap((each) =>
          nameOf(each.model) === model && each.taskVersion < revision === earlier ? (each.runSeed ?? []) : [],
        ),
      )
    const seeds = seedsOf(true).size > 0 ? seedsOf(true) : new Set([seedOf(packet)])
    const done = seedsOf(false)
    return [...seeds].filter((seed) => !done.has(seed)).map((seed) => ({ task, model, seed }))
  })
  if (wanted.length === 0)
    throw new HoldfastError('bad-input', `${models.join(', ')} have been run since ${task} was revised.`)
  const isEnough = models.filter((model) => strong.includes(model)).length >= STRONG_MODELS
  const warning = `Fewer than ${STRONG_MODELS} of these are among the suite's strong models (${strong.join(', ') || 'none yet'}).`
  return proposeRun(job.vault, params, wanted, isEnough ? [] : [warning])
}
