import type { Selection } from '#shared/api/comparisons.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { countOf } from '#shared/model/counting.ts'
import type { Candidate, Comparison, Narrowing } from '#shared/model/leaderboard.ts'
import { type Group, groupCandidates, nameCandidates } from './candidates.ts'
import { type SetAside, setAsideAmong } from './replaced.ts'
import type { TaskLabels } from './results.ts'
import type { StoredRow } from './score-rows.ts'

/** All of a suite that a comparison is chosen from. */
export interface SuiteResults {
  /** The tasks that count, in the order of their ids. */
  tasks: Map<number, TaskLabels>
  /** Their traces. */
  rows: StoredRow[]
  /** Each run, with the runs whose missing results it was made for. */
  completes: Map<number, number[]>
  /** The tasks that each unfinished run has set each of its models. */
  planned: Map<number, Map<string, number[]>>
}

export interface Compared {
  candidates: Candidate[]
  /** The traces that count, with their candidate as their `model`, in an order that their arrival has no part in. */
  rows: StoredRow[]
  setAside: (StoredRow & { setAside: SetAside })[]
  tasks: Map<number, TaskLabels>
  comparison: Comparison
}

/** Decides which candidates, tasks and traces a leaderboard or a brief covers. Pure. */
export function compare(suite: SuiteResults, only: Selection): Compared {
  const all = groupCandidates(suite.rows, suite.completes)
  const isKept = traceTest(suite, only)
  const narrowed = ofModels(all, only.models)
    .map((group) => ({ ...group, rows: group.rows.filter(isKept) }))
    .filter(({ rows }) => rows.length > 0)

  const sets = narrowed.map((group) => tasksSet(group, suite))
  const among = (test: (task: number) => boolean): Map<number, TaskLabels> =>
    new Map([...suite.tasks].filter(([task, { split }]) => (only.split ?? split) === split && test(task)))
  const shared = among((task) => sets.length > 0 && sets.every((set) => set.has(task)))
  const unnamed =
    only.models || only.shared ? [] : suite.rows.filter((row) => row.model === null && isKept(row))
  const tasks = only.shared ? shared : among((task) => sets.some((set) => set.has(task)))

  const named = nameCandidates(narrowed)
  const rows: StoredRow[] = []
  const setAside: Compared['setAside'] = []
  for (const [group, { model }] of named) {
    const byTask = Map.groupBy(group.rows, ({ task }) => task)
    const own = [...tasks.keys()].map((task) => byTask.get(task)?.sort(inFixedOrder) ?? [])
    const aside = setAsideAmong(own)
    for (const row of own.flat()) {
      const why = aside.get(row)
      if (why) setAside.push({ ...row, model, setAside: why })
      else rows.push(model === row.model ? row : { ...row, model })
    }
  }
  for (const row of unnamed) {
    if (row.earlier) setAside.push({ ...row, setAside: 'earlier' })
    else rows.push(row)
  }

  const count = (why: SetAside): number => setAside.filter((row) => row.setAside === why).length
  const leftOut = {
    modelsLeftOut: all.length - narrowed.length,
    tracesLeftOut: suite.rows.length - rows.length - setAside.length,
  }
  return {
    candidates: [...named.values()].sort((a, b) => (a.model < b.model ? -1 : 1)),
    rows,
    setAside,
    tasks,
    comparison: {
      tasks: tasks.size,
      sharedTasks: shared.size,
      narrowed: narrowingOf(only, leftOut),
      setAside: { earlier: count('earlier'), rerun: count('rerun'), rollover: count('rollover') },
    },
  }
}

function ofModels(groups: Group[], models: string[] | undefined): Group[] {
  if (!models) return groups
  const named = [...nameCandidates(groups)]
  const unknown = models.find((wanted) =>
    named.every(([, { model, name }]) => wanted !== model && wanted !== name),
  )
  if (unknown !== undefined) {
    const known = named
      .map(([, { model }]) => model)
      .sort()
      .join(', ')
    throw new HoldfastError(
      'not-found',
      `The suite has no traces of a model "${unknown}".${known && ` It has: ${known}.`}`,
    )
  }
  return named.flatMap(([group, { model, name }]) =>
    models.includes(model) || models.includes(name) ? group : [],
  )
}

function traceTest(
  { tasks, completes }: SuiteResults,
  { split, runs, since }: Selection,
): (row: StoredRow) => boolean {
  const unknown = runs?.find((run) => !completes.has(run))
  if (unknown !== undefined) throw new HoldfastError('not-found', `The suite has no run ${unknown}.`)
  const chosen = new Set<number | null>(runs)
  for (const [run, earlier] of completes) if (earlier.some((each) => chosen.has(each))) chosen.add(run)
  const from = since && new Date(since).toISOString()
  return (row) =>
    (!split || tasks.get(row.task)?.split === split) &&
    (!runs || chosen.has(row.run)) &&
    (!from || (row.attemptedAt ?? row.addedAt ?? '') >= from)
}

function tasksSet({ name, rows }: Group, { planned }: SuiteResults): Set<number> {
  const runs = planned.size > 0 ? [...new Set(rows.map(({ run }) => run ?? 0))] : []
  return new Set([
    ...rows.map(({ task }) => task),
    ...runs.flatMap((run) => planned.get(run)?.get(name) ?? []),
  ])
}

/** The order of a sum decides how it rounds. */
function inFixedOrder(a: StoredRow, b: StoredRow): number {
  return (
    (a.score ?? -1) - (b.score ?? -1) ||
    (a.costUsd ?? -1) - (b.costUsd ?? -1) ||
    (countOf(a).score ?? -1) - (countOf(b).score ?? -1)
  )
}

function narrowingOf(
  { models, split, runs = [], since, shared = false }: Selection,
  leftOut: Pick<Narrowing, 'modelsLeftOut' | 'tracesLeftOut'>,
): Narrowing | null {
  if (!models && !split && runs.length === 0 && !since && !shared) return null
  return {
    byModel: models !== undefined,
    split: split ?? null,
    runs,
    since: since ?? null,
    shared,
    ...leftOut,
  }
}
