import type { ComparedRow, EarlierFile, EarlierRow } from './earlier-rows.ts'
import { isSamePath } from './likeness.ts'
// A row without an id can't say whether it is new: a second attempt often equals the first. So whole files are
// compared. A file repeats an earlier one if, at each task and model that they share, the rows of one include those of
// the other. If rows differ there, the file is a correction or another run, and the user says which.

export interface NewRow extends ComparedRow {
  /** Its place among its file's records. */
  index: number
  /** The user named its model, so an equal row under another name is another model's. */
  isNamedByUser: boolean
  /** Whether it reads as a stored part that has no digest of its record. */
  agreesWith(part: number): boolean
}

export interface NewFile {
  path: string
  rows: NewRow[]
}

export interface PlannedRow {
  trace: number
  corrects: boolean
  /** A correction that comes in the same import has taken its place. */
  isOutdated?: true
}

/** How one file stands to the earlier ones. A row that is not listed is a new attempt. */
export interface RowPlan {
  /** By each row's index, the trace that it repeats or corrects. */
  traces: Map<number, PlannedRow>
  /** Traces that the corrected file no longer has. */
  dropped: number[]
  /** It repeats rows of a file with another path. */
  repeats?: EarlierFile
  /** Its rows differ from this file's, and the user has not said what that means. */
  differs?: { from: EarlierFile; rows: ComparedRow[] }
}

type Pairs = Map<NewRow, EarlierRow>

/** No earlier trace is given to two rows, since files that are imported together are separate attempts. */
export function compareFiles(
  files: NewFile[],
  earlier: EarlierFile[],
  answer: 'replace' | 'add' | undefined,
): RowPlan[] {
  const taken = new Set<number>()
  const states = files.map((file) => ({
    file,
    hasGrown: false,
    plan: { traces: new Map(), dropped: [] } as RowPlan,
  }))
  type State = (typeof states)[number]

  const compare = ({ file, plan }: State, old: EarlierFile): Comparison =>
    compareRows(
      file.rows.filter(({ index }) => !plan.traces.has(index)),
      old.rows.filter(
        (row) =>
          !taken.has(row.trace) &&
          (answer === 'replace' ? row.counts : answer !== 'add' || isSamePath(row.broughtBy, file.path)),
      ),
    )
  const settle = ({ plan }: State, pairs: Pairs, corrects: boolean): void => {
    for (const [{ index }, { trace }] of pairs) {
      plan.traces.set(index, { trace, corrects })
      taken.add(trace)
    }
  }
  const correct = (state: State, old: EarlierFile, { equal, changed, surplus, absent }: Comparison): void => {
    if (equal.size + changed.size === 0 && !isReadOtherwise(state.file, old)) return
    settle(state, equal, false)
    settle(state, changed, true)
    // Under another name it may hold only the corrections, so only the same file loses the tasks that it lacks.
    const models = new Set(state.file.rows.map(({ model }) => model))
    const gone = [
      ...surplus,
      ...(isSamePath(old.path, state.file.path) ? absent.filter(({ model }) => models.has(model)) : []),
    ]
    for (const { trace } of gone) taken.add(trace)
    state.plan.dropped.push(...gone.map(({ trace }) => trace))
  }

  const own = ({ file }: State): EarlierFile[] => earlier.filter(({ path }) => isSamePath(path, file.path))
  const others = ({ file }: State): EarlierFile[] =>
    earlier.filter(({ path }) => !isSamePath(path, file.path))
  const noteDifference = (state: State, olds: EarlierFile[]): void => {
    for (const from of olds) {
      const { changed } = compare(state, from)
      if (changed.size > 0) state.plan.differs ??= { from, rows: [...changed.keys()] }
    }
  }

  /** A file that another of this import has corrected repeats its old rows, and leaves their traces to that one. */
  const repeatsOutdated = (state: State, old: EarlierFile): boolean => {
    const traces = new Set(old.rows.map(({ trace }) => trace))
    const corrects = ({ batch, rows }: EarlierFile): boolean =>
      batch > old.batch && rows.some(({ trace, task }) => traces.has(trace) || outdated.has(task))
    const outdated = new Set(old.rows.filter(({ counts }) => !counts).map(({ task }) => task))
    if (outdated.size === 0 || !states.some((other) => other !== state && own(other).some(corrects)))
      return false
    const { equal } = compareRows(state.file.rows, old.rows)
    if (equal.size < state.file.rows.length) return false
    for (const [{ index }, { trace }] of equal)
      state.plan.traces.set(index, { trace, corrects: false, isOutdated: true })
    return true
  }

  for (const state of states) {
    const [latest] = own(state)
    state.hasGrown = latest !== undefined && repeatsOutdated(state, latest)
    const lost = latest && !state.hasGrown && answer === undefined ? lostFrom(latest, state.file) : []
    if (latest && lost.length > 0) {
      state.plan.differs = { from: latest, rows: lost }
      continue
    }
    for (const old of own(state)) {
      const { equal, changed, surplus, absent } = compare(state, old)
      const isWhole =
        surplus.length + absent.length === 0 &&
        (answer !== 'replace' || old.rows.every(({ counts }) => counts))
      const isUndone = old !== latest && answer === undefined && equal.values().some(({ counts }) => !counts)
      if (changed.size > 0 || equal.size === 0 || isUndone || (answer === 'replace' && !isWhole)) continue
      settle(state, equal, false)
      state.hasGrown ||= isWhole
    }
    if (answer === 'replace' && !state.hasGrown)
      for (const old of own(state)) correct(state, old, compare(state, old))
    if (answer === undefined && !state.hasGrown) noteDifference(state, own(state))
  }

  const open = answer === 'add' ? [] : states.filter(({ hasGrown, plan }) => !hasGrown && !plan.differs)
  for (const state of open) {
    for (const old of others(state)) {
      const { equal, changed } = compare(state, old)
      if (changed.size > 0 || equal.size === 0) continue
      settle(state, equal, false)
      state.plan.repeats ??= old
    }
  }
  for (const state of open) {
    if (answer === undefined) noteDifference(state, others(state))
    else {
      const likeness = new Map(others(state).map((old) => [old, compare(state, old).equal.size]))
      for (const [old] of [...likeness].sort((a, b) => b[1] - a[1])) correct(state, old, compare(state, old))
    }
  }
  return states.map(({ plan }) => plan)
}

/** The rows that a file had at its last import and has no longer, where the rest shows that it is the same file. */
function lostFrom(old: EarlierFile, file: NewFile): EarlierRow[] {
  const { equal, changed, surplus, absent } = compareRows(file.rows, old.rows)
  if (changed.size > 0 || (equal.size === 0 && !isReadOtherwise(file, old))) return []
  const models = new Set(file.rows.map(({ model }) => model))
  return [...surplus, ...absent].filter(({ counts, model }) => counts && models.has(model))
}

/** The same records in the same places, now read as other tasks. */
function isReadOtherwise({ path, rows }: NewFile, old: EarlierFile): boolean {
  const records = new Set(rows.map(({ where, source }) => `${where} ${source}`))
  return (
    isSamePath(path, old.path) && old.rows.every(({ where, source }) => records.has(`${where} ${source}`))
  )
}

interface Comparison {
  equal: Pairs
  /** Rows that differ at one task and model, paired in order. */
  changed: Pairs
  /** Earlier rows beyond those, at a task and model that both have. */
  surplus: EarlierRow[]
  /** Earlier rows at any other. */
  absent: EarlierRow[]
}

function compareRows(rows: NewRow[], earlier: EarlierRow[]): Comparison {
  const equal: Pairs = new Map()
  const changed: Pairs = new Map()
  const free = new Set(earlier)
  const pair = (
    into: Pairs,
    keyOf: (row: ComparedRow) => string,
    fits: (row: NewRow, old: EarlierRow) => boolean,
  ): void => {
    if (free.size === 0 || equal.size === rows.length) return
    const waiting = Map.groupBy([...free].reverse(), keyOf)
    for (const row of rows.filter((each) => !equal.has(each))) {
      const olds = waiting.get(keyOf(row)) ?? []
      const at = olds.findLastIndex((old) => fits(row, old))
      const [old] = at < 0 ? [] : olds.splice(at, 1)
      if (old && free.delete(old)) into.set(row, old)
    }
  }

  const isOfModel = (row: NewRow, { model }: EarlierRow): boolean =>
    !row.isNamedByUser || model === null || model === row.model
  pair(equal, ({ task, source }) => `${task}\n${source}`, isOfModel)
  pair(equal, ({ task, digest }) => `${task}\n${digest}`, isOfModel)
  pair(
    equal,
    ({ task, where }) => `${task}\n${where}`,
    (row, old) => old.source === null && isOfModel(row, old) && row.agreesWith(old.part),
  )

  const isStated = (at: number): boolean =>
    [rows, earlier].every((side) => side.some(({ trial }) => trial[at] !== null))
  const stated = (rows[0]?.trial ?? []).map((_, at) => isStated(at))
  const cellOf = ({ task, model, trial }: ComparedRow): string =>
    JSON.stringify([task, model, trial.filter((_, at) => stated[at])])
  pair(changed, cellOf, () => true)

  const cells = new Set(free.size > 0 ? rows.map(cellOf) : [])
  const { surplus = [], absent = [] } = Object.groupBy(free, (old) =>
    cells.has(cellOf(old)) ? 'surplus' : 'absent',
  )
  return { equal, changed, surplus, absent }
}
