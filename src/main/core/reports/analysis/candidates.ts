import { known } from '#core/lib/statistics/statistics.ts'
import { isFault } from '#shared/model/counting.ts'
import type { Candidate } from '#shared/model/leaderboard.ts'
import { isIrregular } from './replaced.ts'
import type { StoredRow, TraceTable } from './score-rows.ts'

/** What tells one candidate of a model from another. What no trace states is empty, or `null`. */
interface Setup {
  name: string
  versions: string[]
  settings: string | null
  agent: string | null
}

export interface Group extends Setup {
  places: number[]
  replaced: boolean
}

/** Traces that belong together whatever versions they met: those of one run, or else those of one version. */
interface Batch extends Setup {
  run: number | null
  places: number[]
}

/** The places of the traces that need a second look. */
interface Unusual {
  unnamed: number[]
  /** Those for which an attempt at their task may be set aside. */
  irregular: number[]
}

/** Sorts traces into candidates. `completes` gives the runs whose missing results a run was made for. */
export function groupCandidates(
  table: TraceTable,
  completes: Map<number, number[]>,
): { groups: Group[] } & Unusual {
  const { batches, ...unusual } = batchesIn(table)
  const groups = [...Map.groupBy(batches, ({ name }) => name).values()].flatMap((own) => {
    const kin = joinUnstated(bySetup(withReruns(own, completes)))
    const spans = kin.length > 1 ? kin.map((group) => spanOf(group, table)) : []
    for (const span of spans) span.group.replaced = spans.some((other) => replaces(other, span))
    return kin
  })
  return { groups, ...unusual }
}

function batchesIn({ places, rowAt }: TraceTable): { batches: Batch[] } & Unusual {
  const batches = new Map<string, Batch>()
  const [unnamed, irregular]: [number[], number[]] = [[], []]
  let last: { row: StoredRow; batch: Batch } | undefined
  for (const place of places) {
    const row = rowAt(place)
    const { model: name, run, log, modelVersion: version, settings, agent } = row
    if (name === null) {
      unnamed.push(place)
      continue
    }
    if (isIrregular(row)) irregular.push(place)
    const isOfOneRun = (run ?? log) !== null
    // Most traces follow one of their own batch, and making a key is the dearest step.
    if (!last || !isAlike(row, last.row)) {
      const key = JSON.stringify([name, run, log, isOfOneRun ? null : version, settings, agent])
      last = { row, batch: batches.get(key) ?? { name, run, settings, agent, versions: [], places: [] } }
      batches.set(key, last.batch)
    }
    const { versions, places: own } = last.batch
    own.push(place)
    if (typeof version === 'string' && !(isOfOneRun && isFault(row)) && !versions.includes(version))
      versions.push(version)
  }
  for (const { versions } of batches.values()) versions.sort()
  return { batches: [...batches.values()], unnamed, irregular }
}

function isAlike(a: StoredRow, b: StoredRow): boolean {
  return (
    a.model === b.model &&
    a.run === b.run &&
    a.log === b.log &&
    a.modelVersion === b.modelVersion &&
    a.settings === b.settings &&
    a.agent === b.agent
  )
}

/** A rerun belongs with the run that it completes, unless it met a version that the first run did not. */
function withReruns(batches: Batch[], completes: Map<number, number[]>): Batch[] {
  for (const rerun of batches.toSorted((a, b) => Number(a.run) - Number(b.run))) {
    const runs = completes.get(rerun.run ?? 0) ?? []
    for (const first of batches.filter(({ run }) => run !== null && runs.includes(run))) {
      if (first.versions.length === 0) first.versions = rerun.versions
      else if (rerun.versions.every((version) => first.versions.includes(version)))
        rerun.versions = first.versions
    }
  }
  return batches
}

function bySetup(batches: Batch[]): Group[] {
  const keyOf = ({ versions, settings, agent }: Setup): string => JSON.stringify([versions, settings, agent])
  return [...Map.groupBy(batches, keyOf)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, own]) => {
      const { name, versions, settings, agent } = own[0] as Batch
      const places = own.length === 1 ? (own[0] as Batch).places : own.flatMap((batch) => batch.places)
      return { name, versions, settings, agent, places, replaced: false }
    })
}

/** Traces that leave something unstated join the one candidate that they could be. Among several they stand apart. */
function joinUnstated(groups: Group[]): Group[] {
  const couldBe = (vague: Group, other: Group): boolean =>
    vague !== other && FIELDS.every(({ read }) => read(vague) === null || read(vague) === read(other))
  const fullest = groups.filter((group) => !groups.some((other) => couldBe(group, other)))
  return groups.filter((group) => {
    const [only, second] = fullest.filter((other) => couldBe(group, other))
    if (!only || second) return true
    only.places = only.places.concat(group.places)
    return false
  })
}

const FIELDS: { read(setup: Setup): string | null; unstated: string }[] = [
  { read: ({ versions }) => versions.join(' and ') || null, unstated: 'version not stated' },
  { read: ({ settings }) => settings, unstated: 'settings not stated' },
  { read: ({ agent }) => agent && `agent ${agent}`, unstated: 'agent version not stated' },
]

/** Each keeps its model's name where that is enough, and otherwise gains what tells it from the others. */
export function nameCandidates(groups: Group[]): Map<Group, Candidate> {
  const byName = Map.groupBy(groups, ({ name }) => name)
  const taken = new Set(byName.keys())
  return new Map(
    groups.map((group) => {
      const { name, replaced } = group
      const kin = byName.get(name) as Group[]
      if (kin.length === 1) return [group, { model: name, name, replaced }]
      const telling = FIELDS.filter(({ read }) => new Set(kin.map(read)).size > 1)
      const marked = `${name} (${telling.map(({ read, unstated }) => read(group) ?? unstated).join(', ')})`
      let model = marked
      for (let number = 2; taken.has(model); number++) model = `${marked} ${number}`
      taken.add(model)
      return [group, { model, name, replaced }]
    }),
  )
}

/** When a candidate was in use: by its attempts' dates, and by the rollovers that came before its traces. */
interface Span {
  group: Group
  dates: number[]
  periods: number[]
}

function spanOf(group: Group, { rowAt }: TraceTable): Span {
  const ascending = (figure: (row: StoredRow) => number | null): number[] =>
    [...new Set(known(group.places, (place) => figure(rowAt(place))))].sort((a, b) => a - b)
  return {
    group,
    dates: ascending(({ attemptedAt }) => attemptedAt),
    periods: ascending(({ period }) => period),
  }
}

function replaces(later: Span, earlier: Span): boolean {
  const [now, before] = [later.group.versions, earlier.group.versions]
  if (before.length === 0 || now.every((version) => before.includes(version))) return false
  for (const measure of ['dates', 'periods'] as const) {
    if (endsBefore(earlier[measure], later[measure])) return true
    if (endsBefore(later[measure], earlier[measure])) return false
  }
  // Failing those, only versions that differ in their numbers alone have an order.
  const digits = (version: string): string => version.replace(/\d+/g, (number) => number.padStart(20, '0'))
  const words = (version: string): string => version.replace(/\d+/g, '0')
  return now.some((version) =>
    before.every((old) => words(old) === words(version) && digits(old) < digits(version)),
  )
}

function endsBefore(first: number[], second: number[]): boolean {
  const [end, start] = [first.at(-1), second[0]]
  return end !== undefined && start !== undefined && end < start
}
