import { describeSolved, type SolvedBy, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { distinctProblems, type Problem } from '#shared/api/problem.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'
import { agentObstacle } from '../agents/entries.ts'
import type { Model } from '../providers/models.ts'
import { isOffline, keyObstacle, OFFLINE } from '../providers/store.ts'
import { cellAt, modelOf, type Plan, type PlannedTask } from './plan.ts'

/** The suite's tasks that are holdouts now, whatever they were when a run was planned. */
export function holdoutsOf(db: ReadDb, suite: string): Set<number> {
  return new Set(
    db
      .all<{ ref: number }>("SELECT ref FROM current_tasks WHERE suite = ? AND split = 'holdout'", suite)
      .map((row) => row.ref),
  )
}

export function holdoutRefusal({ provider }: Model, what: string): Problem {
  return {
    message: `The provider ${provider.name} is not allowed to see holdouts, and this run would send it ${what}.`,
    remedy: { code: 'allow-holdouts' },
  }
}

/** A model can read all of its task's snapshot, even a public task's. */
export function snapshotRefusal({ provider }: Model, task: PlannedTask, solvedBy: SolvedBy): string | null {
  const solved = solvedBy([task])
  return solved.length === 0
    ? null
    : `${describeSolved(task.id, solved)} The provider ${provider.name} is not allowed to see holdouts. Allow it, or leave that task out.`
}

/** Everything that must be mended before the first call, at the start of a run and at each resume. */
export function obstaclesTo(db: ReadDb, plan: Plan, capUsd: number | null): Problem[] {
  const holdouts = holdoutsOf(db, plan.suite.id)
  const secret = plan.tasks.filter((task) => holdouts.has(task.taskRef))
  const judged = secret.filter(
    ({ taskRef, version }) =>
      plan.judge !== null &&
      db.get(
        "SELECT 1 FROM task_versions, json_each(packet, '$.checks') WHERE task_ref = ? AND version = ? AND value ->> 'type' = 'judge'",
        taskRef,
        version,
      ),
  )
  const sent = plan.models.map(() => new Set<number>())
  for (const { task, model } of (plan.only ?? []).map((cell) => cellAt(plan, cell)))
    sent[model]?.add(task.taskRef)
  // The judge comes after the models, and attempts nothing. Asked a question, it reads what the attempts saw.
  const attempts = (model: number, { taskRef }: PlannedTask): boolean =>
    plan.question !== undefined || (model < sent.length && (!plan.only || sent[model]?.has(taskRef) === true))
  const roles = [
    ...plan.models.map((name, index) => ({
      name,
      sees: secret.filter((task) => attempts(index, task)).length,
    })),
    ...(plan.judge ? [{ name: plan.judge, sees: (plan.question ? secret : judged).length }] : []),
  ]
  const solvedBy = solvedByIn(db)
  const open = plan.tasks.filter((task) => !holdouts.has(task.taskRef))
  const obstacles = roles.flatMap(({ name, sees }, index): (string | Problem | null | false)[] => {
    const model = modelOf(db, plan, name)
    const isUnpriced = model.settings.inputPrice === null || model.settings.outputPrice === null
    return [
      sees > 0 && !model.provider.allowHoldout && holdoutRefusal(model, counted(sees, 'holdout')),
      ...(model.provider.allowHoldout ? [] : open)
        .filter((task) => attempts(index, task))
        .map((task) => snapshotRefusal(model, task, solvedBy)),
      agentObstacle(db, model),
      keyObstacle(model.provider),
      capUsd !== null &&
        isUnpriced && {
          message: `A spending cap needs the prices of ${model.provider.name}/${model.id}.`,
          remedy: { code: 'set-prices' },
        },
    ]
  })
  return distinctProblems([isOffline(db) && OFFLINE, ...obstacles].flatMap((each) => each || []))
}

export function refuseObstacles(obstacles: Problem[]): void {
  if (obstacles.length > 0)
    throw new HoldfastError('blocked', [{ message: 'No call was made.' }, ...obstacles])
}
