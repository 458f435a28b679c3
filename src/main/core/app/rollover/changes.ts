import { nearDuplicates } from '#core/benchmark/holdouts/near-duplicates.ts'
import { decide, underDecisions } from '#core/benchmark/suites/decisions.ts'
import { type Revision, reviseSuite, type WrittenTask } from '#core/benchmark/suites/revise.ts'
import { underRollovers } from '#core/benchmark/suites/rollovers.ts'
import { type TaskState, taskStates } from '#core/benchmark/tasks/states.ts'
import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import { currentTasks, findTask, requireTask } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Retirement } from '#shared/api/rollover.ts'
import { isRetired } from '#shared/model/task.ts'

type Chosen = Params<'rollover.preview'>['retire']

export function takeFolder(
  tx: WriteDb,
  suite: SuiteDefinition,
  written: WrittenTask[],
): Revision & { warnings: string[] } {
  const decided = written.map((task) => underDecisions(tx, suite.id, task))
  const tasks = decided.map(({ task }) => task).map(underRollovers(tx, suite.id))
  const opened = tasks.find(
    ({ id, packet }) => packet.split === 'public' && findTask(tx, suite.id, id)?.packet.split === 'holdout',
  )
  if (opened)
    throw refusal(
      `The folder makes the holdout ${opened.id} public. Leave it a holdout there, and retire and publish it here.`,
    )
  return { ...reviseSuite(tx, suite, tasks), warnings: decided.flatMap(({ warnings }) => warnings) }
}

/** Links, retires and publishes. The caller's transaction undoes it all on a refusal. */
export function retireTasks(tx: WriteDb, suite: SuiteDefinition, chosen: Chosen): Retirement[] {
  const ids = chosen.map(({ task }) => requireTask(tx, suite.id, task).id)
  const twice = ids.find((id, index) => ids.indexOf(id) !== index)
  if (twice) throw refusal(`${twice} is named twice among the tasks to retire.`)
  const published = chosen.flatMap(({ task, replacement, publish }) => {
    if (replacement) link(tx, suite, task, replacement, ids)
    const { packet } = requireTask(tx, suite.id, task)
    const reason = `Retired in the rollover to version ${suite.version}.`
    if (!isRetired(packet)) decide(tx, { suite: suite.id, task, decision: 'retire', reason })
    if (!publish || packet.split === 'public') return []
    const retired = requireTask(tx, suite.id, task).packet
    return reviseSuite(tx, suite, [{ id: task, packet: { ...retired, split: 'public' }, blobs: [] }])
      .madePublic
  })
  refuseNearDuplicates(tx, suite.id, published)
  const standings = taskStates(tx, suite.id)
  return chosen.map(({ task, replacement }) => {
    if (replacement && !standings.find(({ id }) => id === task)?.replaced)
      throw refusal(
        `${replacement} can't replace ${task}: it has leaked or retired, or has the same prompt and files.`,
      )
    return {
      task,
      replacement: replacement ?? replacementOf(standings, task),
      published: published.includes(task),
    }
  })
}

export function replacementOf(standings: TaskState[], task: string): string | null {
  if (!standings.find(({ id }) => id === task)?.replaced) return null
  return standings.find(({ replaces, retired }) => replaces === task && !retired)?.id ?? null
}

function link(
  tx: WriteDb,
  suite: SuiteDefinition,
  task: string,
  replacement: string,
  retiring: string[],
): void {
  const { id, packet } = requireTask(tx, suite.id, replacement)
  if (retiring.includes(id)) throw refusal(`${id} is retiring, so it can't replace ${task}.`)
  if (packet.replaces && packet.replaces !== task)
    throw refusal(`${id} already replaces ${packet.replaces}, so it can't also replace ${task}.`)
  reviseSuite(tx, suite, [{ id, packet: { ...packet, replaces: task }, blobs: [] }])
}

/** The gate lets public text through, so publishing this task would also let out the holdout that resembles it. */
function refuseNearDuplicates(db: ReadDb, suite: string, published: string[]): void {
  if (published.length === 0) return
  const tasks = currentTasks(db, suite).filter(
    ({ id, packet }) => published.includes(id) || (packet.split === 'holdout' && !isRetired(packet)),
  )
  const [near] = nearDuplicates(tasks)
  if (near)
    throw new HoldfastError(
      'blocked',
      `Making ${near.open} public would give away the holdout ${near.holdout}, whose prompt is nearly the same. Keep it private, or rewrite that holdout. Nothing was changed.`,
    )
}

export function refusal(message: string): HoldfastError {
  return new HoldfastError('bad-input', `${message} Nothing was changed.`)
}
