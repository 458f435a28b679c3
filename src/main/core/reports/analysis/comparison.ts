import type { Selection } from '#shared/api/comparisons.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { countOf } from '#shared/model/counting.ts'
import type { Candidate, Comparison, Narrowing } from '#shared/model/leaderboard.ts'
import { type Group, groupCandidates, nameCandidates } from './candidates.ts'
import { type SetAside, setAsideRule } from './replaced.ts'
import type { TaskLabels } from './results.ts'
import type { StoredRow, TraceTable } from './score-rows.ts'

/** All of a suite that a comparison is chosen from. */
export interface SuiteResults {
  /** The tasks that count, in the order of their ids. */
  tasks: Map<number, TaskLabels>
  /** Their traces. */
  table: TraceTable
  /** When a trace reached the vault, in milliseconds. */
  addedAt(row: StoredRow): number
  /** Each run, with the runs whose missing results it was made for. */
  completes: Map<number, number[]>
  /** The tasks that each unfinished run has set each of its models. */
  planned: Map<number, Map<string, number[]>>
}

export interface Compared {
  candidates: Candidate[]
  tasks: Map<number, TaskLabels>
  comparison: Comparison
  /** A candidate's traces of a task that count, with the candidate as their `model`, in an order that their arrival has no part in. */
  attemptsAt(model: string | null, task: number): StoredRow[]
  /** The same for each task that it attempted. `null` stands for the traces that name no model. */
  attempts(model: string | null): Iterable<StoredRow[]>
  setAside(): (StoredRow & { setAside: SetAside })[]
}

type PlacesByTask = Map<number, number[]>

/** Decides which candidates, tasks and traces a leaderboard or a brief covers. Pure. */
export function compare(suite: SuiteResults, only: Selection): Compared {
  const { table } = suite
  const { groups, unnamed, irregular } = groupCandidates(table, suite.completes)
  const kept = traceFilter(suite, only)
  const narrowed = ofModels(groups, only.models)
    .map((group) => ({ ...group, places: kept(group.places) }))
    .filter(({ places }) => places.length > 0)
  const named = [...nameCandidates(narrowed)].map(([group, candidate]) => ({
    candidate,
    byTask: placesByTask(group.places, table),
    planned: plannedFor(group, suite),
  }))

  const among = (test: (task: number) => boolean): Map<number, TaskLabels> =>
    new Map([...suite.tasks].filter(([task, { split }]) => (only.split ?? split) === split && test(task)))
  const wasSet =
    (task: number) =>
    (each: (typeof named)[number]): boolean =>
      each.byTask.has(task) || each.planned.has(task)
  const shared = among((task) => named.length > 0 && named.every(wasSet(task)))
  const tasks = only.shared ? shared : among((task) => named.some(wasSet(task)))

  const counting = new Map<string | null, PlacesByTask>()
  const aside: { place: number; model: string | null; why: SetAside }[] = []
  const isIrregular = new Set(irregular)
  for (const {
    candidate: { model },
    byTask,
  } of named) {
    const setAsideAmong = setAsideRule(() =>
      tasks.keys().map((task) => byTask.get(task)?.map(table.rowAt) ?? []),
    )
    const withoutSetAside = (places: number[]): number[] => {
      const rows = places.map(table.rowAt)
      const reasons = setAsideAmong(rows.toSorted(inFixedOrder))
      return places.filter((place, index) => {
        const why = reasons.get(rows[index] as StoredRow)
        if (why) aside.push({ place, model, why })
        return !why
      })
    }
    const counted: PlacesByTask = new Map()
    for (const task of tasks.keys()) {
      const all = byTask.get(task) ?? []
      const places = all.some((place) => isIrregular.has(place)) ? withoutSetAside(all) : all
      if (places.length > 0) counted.set(task, places)
    }
    byTask.clear()
    counting.set(model, counted)
  }
  const nameless = Object.groupBy(only.models || only.shared ? [] : kept(unnamed), (place) =>
    table.rowAt(place).earlier ? 'earlier' : 'current',
  )
  counting.set(null, placesByTask(nameless.current ?? [], table))
  for (const place of nameless.earlier ?? []) aside.push({ place, model: null, why: 'earlier' })

  const rowAt = (place: number, model: string | null): StoredRow => {
    const row = table.rowAt(place)
    return row.model === model ? row : { ...row, model }
  }
  const rowsAt = (places: number[], model: string | null): StoredRow[] =>
    places.map((place) => rowAt(place, model)).sort(inFixedOrder)
  const count = (why: SetAside): number => aside.filter((each) => each.why === why).length
  const covered = counting
    .values()
    .flatMap((byTask) => byTask.values())
    .reduce((sum, { length }) => sum + length, aside.length)
  const leftOut = {
    modelsLeftOut: groups.length - narrowed.length,
    tracesLeftOut: table.places.length - covered,
  }
  return {
    candidates: named.map(({ candidate }) => candidate).sort((a, b) => (a.model < b.model ? -1 : 1)),
    tasks,
    comparison: {
      tasks: tasks.size,
      sharedTasks: shared.size,
      narrowed: narrowingOf(only, leftOut),
      setAside: { earlier: count('earlier'), rerun: count('rerun'), rollover: count('rollover') },
    },
    attemptsAt: (model, task) => rowsAt(counting.get(model)?.get(task) ?? [], model),
    *attempts(model) {
      for (const places of counting.get(model)?.values() ?? []) yield rowsAt(places, model)
    },
    setAside: () => aside.map(({ place, model, why }) => ({ ...rowAt(place, model), setAside: why })),
  }
}

function placesByTask(places: number[], { taskAt }: TraceTable): PlacesByTask {
  const byTask = Map.groupBy(places, taskAt)
  // A copy has no room to grow, which is most of a short list's memory.
  for (const [task, own] of byTask) byTask.set(task, own.slice())
  return byTask
}

/** Every candidate's attempts at each task, and then those that name no model. */
export function* allAttempts({ candidates, attempts }: Compared): Generator<StoredRow[]> {
  for (const { model } of candidates) yield* attempts(model)
  yield* attempts(null)
}

/** It holds a row for every trace that counts. */
export function countedRows(compared: Compared): StoredRow[] {
  const rows: StoredRow[] = []
  for (const attempts of allAttempts(compared)) for (const row of attempts) rows.push(row)
  return rows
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

function traceFilter(
  { tasks, table, completes, addedAt }: SuiteResults,
  { split, runs, since }: Selection,
): (places: number[]) => number[] {
  const unknown = runs?.find((run) => !completes.has(run))
  if (unknown !== undefined) throw new HoldfastError('not-found', `The suite has no run ${unknown}.`)
  if (!split && !runs && !since) return (places) => places
  const chosen = new Set<number | null>(runs)
  for (const [run, earlier] of completes) if (earlier.some((each) => chosen.has(each))) chosen.add(run)
  const from = since ? Date.parse(since) : undefined
  const isKept = (row: StoredRow): boolean =>
    (!split || tasks.get(row.task)?.split === split) &&
    (!runs || chosen.has(row.run)) &&
    (from === undefined || (row.attemptedAt ?? addedAt(row)) >= from)
  return (places) => places.filter((place) => isKept(table.rowAt(place)))
}

/** The tasks that a candidate's unfinished runs have set it. */
function plannedFor({ name, places }: Group, { planned, table }: SuiteResults): Set<number> {
  const runs = planned.size > 0 ? [...new Set(places.map((place) => table.rowAt(place).run ?? 0))] : []
  return new Set(runs.flatMap((run) => planned.get(run)?.get(name) ?? []))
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
