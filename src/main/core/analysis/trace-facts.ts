import { type Mark, type Outcome, rowMarked } from '#shared/grade.ts'
import { type Ledger, type LedgerRow, tally, withoutReviewer } from '#shared/ledger.ts'
import { fold, type SlottedPart } from '../traces/fold.ts'
import type { Slot } from '../traces/part.ts'
import { decompress } from '../vault/blobs.ts'
import type { ReadDb } from '../vault/database.ts'
import type { ScoreRow } from './results.ts'
import { mean, meanOrNull } from './statistics.ts'

type Facts = Pick<
  ScoreRow,
  'provider' | 'modelVersion' | 'class' | 'judgedScore' | 'judgedPass' | 'sampledScore' | 'sampledPass'
>

interface Review {
  traceRef: number
  outcome: Outcome
  marks: string | null
}

/** What a leaderboard needs that the summary columns lack, by each trace's ref. */
export function readTraceFacts(db: ReadDb, suite: string): Map<number, Facts> {
  const sampled = Map.groupBy(
    db.all<Review>(
      `SELECT trace_ref AS traceRef, outcome, detail -> 'marks' AS marks
       FROM current_grades g JOIN traces t ON t.ref = g.trace_ref WHERE t.suite = ? AND g.sampled = 1 AND g.final IS NULL`,
      suite,
    ),
    (review) => review.traceRef,
  )
  const facts = new Map<number, Facts>()
  for (const [ref, parts] of partsByTrace(db, suite)) {
    const { facts: own, scoredBy } = fold(parts)
    const stated = parts.map(({ part }) => part.metadata?.class).findLast((each) => typeof each === 'string')
    const ledger = scoredBy?.part.ledger
    facts.set(ref, {
      provider: own.provider,
      modelVersion: own.modelVersion,
      class: stated ?? null,
      ...(ledger && judgedFigures(ledger, sampled.get(ref) ?? [])),
    })
  }
  return facts
}

function* partsByTrace(db: ReadDb, suite: string): Generator<[traceRef: number, parts: SlottedPart[]]> {
  let current: [number, SlottedPart[]] | undefined
  for (const { traceRef, slot, content } of db.iterate<{ traceRef: number; slot: Slot; content: Buffer }>(
    'SELECT t.ref AS traceRef, slot, content FROM visible_traces t CROSS JOIN visible_parts p ON p.trace_ref = t.ref WHERE t.suite = ? ORDER BY t.ref, p.ref',
    suite,
  )) {
    if (current && current[0] !== traceRef) yield current
    if (current?.[0] !== traceRef) current = [traceRef, []]
    current[1].push({ slot, part: JSON.parse(decompress(content).toString()) })
  }
  if (current) yield current
}

function judgedFigures(ledger: Ledger, reviews: Review[]): Facts {
  const isJudged = (row: LedgerRow): boolean =>
    withoutReviewer(row).decidedBy === 'judge' && withoutReviewer(row).earned !== null
  if (!ledger.rows.some(isJudged)) return {}
  const tallied = (decide: (row: LedgerRow) => LedgerRow): ReturnType<typeof tally> =>
    tally({ ...ledger, rows: ledger.rows.map((row) => (isJudged(row) ? decide(row) : row)) })
  const marks = reviews.flatMap((review): Mark[] => JSON.parse(review.marks ?? '[]'))
  const byJudge = tallied(withoutReviewer)
  // A row that no reviewer marked stays open, and the trace has no reviewed score.
  const byMarks = tallied((row) => {
    const met = marks.filter((mark) => rowMarked(mark, ledger.rows) === row).map((mark) => Number(mark.met))
    return { ...row, earned: met.length > 0 ? row.weight * mean(met) : null }
  })
  return {
    judgedScore: byJudge.score,
    judgedPass: byJudge.passed === null ? null : Number(byJudge.passed),
    sampledScore: byMarks.score,
    sampledPass: meanOrNull(reviews.map(({ outcome }) => Number(outcome.startsWith('accepted')))),
  }
}
