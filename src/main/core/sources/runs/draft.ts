import { randomUUID } from 'node:crypto'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks, requireTask } from '#core/benchmark/tasks/tasks.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { awaitsJudge } from '#shared/model/ledger.ts'
import { isRetired } from '#shared/model/task.ts'
import { resolveEntries, suitsAgents } from '../agents/entries.ts'
import { missingCells } from './missing.ts'
import { cellAt, cellCount, type Drafted, type Judging, type Plan, plannedCells } from './plan.ts'

const MAX_CELLS = 5_000_000

export function draftPlan(db: ReadDb, params: Params<'runs.create'>): Drafted {
  const suite = requireSuite(db, params.suite)
  const named = params.tasks && [...new Set(params.tasks)].map((id) => requireTask(db, suite.id, id))
  const chosen = (named ?? currentTasks(db, suite.id)).filter(
    ({ packet }) => (params.split ?? packet.split) === packet.split,
  )
  const runnable = chosen.filter(({ packet }) => packet.prompt && (named || !isRetired(packet)))
  const { models, agents } = resolveEntries(db, params)
  const hasAgents = Object.keys(agents).length > 0
  if (models.length === 0 && !params.judge)
    throw new HoldfastError('bad-input', 'Name at least one model, as PROVIDER/MODEL, or an agent.')
  const judgings = models.length === 0 ? runnable.flatMap((task) => pendingJudgings(db, task.taskRef)) : []
  const judged = new Set(judgings.map((each) => each.taskRef))
  const tasks = runnable.filter((task) => models.length > 0 || judged.has(task.taskRef))
  if (tasks.length === 0) {
    throw new HoldfastError(
      'bad-input',
      models.length > 0
        ? 'None of these tasks has a prompt to run.'
        : 'No trace of these tasks awaits a judge.',
    )
  }
  const plan: Plan = {
    nonce: randomUUID(),
    suite,
    tasks: tasks.map(({ id, taskRef, version }) => ({ id, taskRef, version })),
    models,
    ...(hasAgents && { agents }),
    seeds: params.seeds ? [...new Set(params.seeds)] : null,
    judge: params.judge ?? null,
    maxRetries: params.maxRetries,
  }
  if (cellCount(plan) > MAX_CELLS)
    throw new HoldfastError('bad-input', `One run makes at most ${MAX_CELLS} traces.`)
  const suited = new Set(tasks.filter(({ packet }) => suitsAgents(packet)).map(({ taskRef }) => taskRef))
  if (hasAgents && suited.size < tasks.length) {
    plan.only = plannedCells(plan).filter((cell) => {
      const { task, model } = cellAt(plan, cell)
      return suited.has(task.taskRef) || !agents[models[model] as string]
    })
    if (plan.only.length === 0)
      throw new HoldfastError(
        'bad-input',
        'An agent works only on repository tasks, and none of these is one.',
      )
  }
  if (params.missing && models.length > 0) {
    plan.only = missingCells(db, plan)
    if (plan.only.length === 0)
      throw new HoldfastError(
        'bad-input',
        'Nothing is missing: each of these tasks has a trace for each model and seed.',
      )
  }
  return { plan, tasks, judgings, passedOver: chosen.length - runnable.length }
}

function pendingJudgings(db: ReadDb, taskRef: number): Judging[] {
  return db
    .all<{ ref: number }>(
      'SELECT ref FROM visible_traces WHERE task_ref = ? AND score_low IS NOT NULL',
      taskRef,
    )
    .flatMap(({ ref }) =>
      (fold(partsOf(db, ref)).scoredBy?.part.ledger?.rows ?? [])
        .filter(awaitsJudge)
        .map(({ check }) => ({ traceRef: ref, taskRef, check })),
    )
}
