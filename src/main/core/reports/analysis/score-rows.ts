import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { SHOWN_OUTCOME } from '#core/benchmark/traces/list.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { traitsReader } from '#core/benchmark/traces/traits.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Outcome } from '#shared/model/grade.ts'
import { byReviewers, type Review, type Sampled } from './judged.ts'
import type { ScoreRow } from './results.ts'

export type TraceScore = ScoreRow & { ref: number }

const UNREVIEWED: Sampled = { sampledScore: null, sampledPass: null }

/** In order of arrival, which fixes how sums round, and without the traces of tasks that don't count. */
export function readScoreRows(
  db: ReadDb,
  suite: string,
  uncounted: Map<number, string> = uncountedTasks(db, suite),
): TraceScore[] {
  const outcomes = shownOutcomes(db, suite)
  const samples = sampledReviews(db, suite)
  const traitsOf = traitsReader()
  const stored = db.all<TraceScore & { traits: string }>(
    `SELECT ref, task_ref AS task, model, status, score, passed, met_failure AS metFailure,
       cost_usd AS costUsd, latency_ms AS latencyMs, traits
     FROM visible_traces WHERE suite = ? ORDER BY ref`,
    suite,
  )
  return stored
    .filter(({ task }) => !uncounted.has(task))
    .map(({ ref, task, model, status, score, passed, metFailure, costUsd, latencyMs, traits }) => {
      const { provider = null, modelVersion = null, class: stated = null, judged } = traitsOf(traits)
      const outcome = outcomes.get(ref) ?? null
      // biome-ignore format: a literal is several times faster than spreading, and this is made for every trace
      const row = { ref, task, model, status, score, passed, metFailure, costUsd, latencyMs, provider, modelVersion, class: stated, outcome }
      return judged ? Object.assign(row, judged, sampledFigures(db, ref, samples.get(ref))) : row
    })
}

function shownOutcomes(db: ReadDb, suite: string): Map<number, Outcome | null> {
  const rows = db.all<{ ref: number; outcome: Outcome | null }>(
    `SELECT ref, ${SHOWN_OUTCOME} AS outcome FROM traces t WHERE +suite = ? AND ref IN (SELECT trace_ref FROM grades)`,
    suite,
  )
  return new Map(rows.map(({ ref, outcome }) => [ref, outcome]))
}

function sampledReviews(db: ReadDb, suite: string): Map<number, Review[]> {
  const reviews = db.all<Review & { traceRef: number }>(
    `SELECT trace_ref AS traceRef, outcome, detail -> 'marks' AS marks
     FROM current_grades g CROSS JOIN traces t ON t.ref = g.trace_ref
     WHERE t.suite = ? AND g.sampled = 1 AND g.final IS NULL`,
    suite,
  )
  return Map.groupBy(reviews, (review) => review.traceRef)
}

/** Marks are held against the ledger's rows, so the ledger of a trace in a reviewed sample is read. */
function sampledFigures(db: ReadDb, traceRef: number, reviews: Review[] | undefined): Sampled {
  const ledger = reviews && fold(partsOf(db, traceRef)).scoredBy?.part.ledger
  return ledger ? byReviewers(ledger, reviews) : UNREVIEWED
}
