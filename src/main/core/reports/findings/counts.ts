import { SCAN_STATE } from '#core/benchmark/traces/scans.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { BUILT_IN_KINDS, type FindingCounts, type FindingState, type Stratum } from '#shared/model/finding.ts'
import type { StoredRow } from '../analysis/score-rows.ts'

export interface Scan {
  ref: number
  traceId: string
  kind: string
  model: string
  /** By a rule, a grading or a question, and not by a person. */
  isFlagged: number
  isSampled: number
  state: FindingState
}

/** The scans of the traces that count, by kind and candidate, each group in the order of its draws. */
export function scansOf(db: ReadDb, suite: string, rows: StoredRow[]): Scan[][] {
  const models = new Map(rows.map(({ ref, model }) => [ref, model]))
  const scans = db
    .all<Omit<Scan, 'model'>>(
      `SELECT t.ref, t.trace_id AS traceId, s.kind, coalesce(f.origin != 'reviewer', 0) AS isFlagged, is_sampled AS isSampled,
         ${SCAN_STATE} AS state
       FROM scans s CROSS JOIN traces t ON t.ref = s.trace_ref LEFT JOIN findings f ON f.trace_ref = t.ref AND f.kind = s.kind
       WHERE t.suite = ? ORDER BY draw`,
      suite,
    )
    .flatMap((scan) => {
      const model = models.get(scan.ref)
      return model ? { ...scan, model } : []
    })
  const place = ([{ kind }]: [Scan]): number =>
    (BUILT_IN_KINDS as string[]).indexOf(kind) + 1 || BUILT_IN_KINDS.length + 1
  return ([...Map.groupBy(scans, ({ kind, model }) => `${kind}\n${model}`).values()] as [Scan][]).sort(
    (a, b) =>
      place(a) - place(b) ||
      a[0].kind.localeCompare(b[0].kind, 'en') ||
      a[0].model.localeCompare(b[0].model, 'en'),
  )
}

/** Decisions count up to the first trace that is unsampled or undecided, so neither hand-picked ones nor later arrivals can bias them. */
function reviewedIn(scans: Scan[]): Stratum {
  const isWhole = scans.every(({ state }) => state !== 'open')
  const sample = isWhole
    ? scans
    : scans.slice(
        0,
        scans.findIndex(({ isSampled, state }) => !isSampled || state === 'open'),
      )
  return { reviewed: sample.length, real: sample.filter(({ state }) => state === 'confirmed').length }
}

export function countsOf(scans: Scan[]): FindingCounts {
  const [{ kind, model }] = scans as [Scan]
  const { flagged = [], unflagged = [] } = Object.groupBy(scans, ({ isFlagged }) =>
    isFlagged ? 'flagged' : 'unflagged',
  )
  const count = (among: Scan[], wanted: FindingState): number =>
    among.filter(({ state }) => state === wanted).length
  return {
    kind,
    model,
    scanned: scans.length,
    flagged: flagged.length,
    confirmed: count(flagged, 'confirmed'),
    dismissed: count(flagged, 'dismissed'),
    added: count(unflagged, 'confirmed'),
    sample: { flagged: reviewedIn(flagged), unflagged: reviewedIn(unflagged) },
  }
}
