import type { ReadDb } from '#core/storage/database/database.ts'
import { type Opinion, type Review, reviewOf } from '#shared/model/counting.ts'
import type { Outcome } from '#shared/model/grade.ts'

/** SQL for the current grades of the trace `t`, oldest first, as JSON that `readOpinions` takes. */
export const OPINIONS = `(SELECT json_group_array(json_array(outcome, final, detail ->> 'failureReason')
  ORDER BY created_at, reviewer DESC, uid DESC) FROM current_grades WHERE trace_ref = t.ref)`

export interface Reviewed {
  review: Review | null
  /** That of the final grade, or else of the latest. */
  outcome: Outcome | null
}

export function readOpinions(json: string): Reviewed {
  const grades = (JSON.parse(json) as [Outcome, number | null, string | null][]).map(
    ([outcome, final, failureReason]): Opinion => ({ outcome, final: final === 1, failureReason }),
  )
  const shown = grades.findLast(({ final }) => final) ?? grades.at(-1)
  return { review: reviewOf(grades), outcome: shown?.outcome ?? null }
}

/** By the refs of the suite's graded traces. */
export function reviewsIn(db: ReadDb, suite: string): Map<number, Reviewed> {
  const rows = db.all<{ ref: number; opinions: string }>(
    `SELECT ref, ${OPINIONS} AS opinions FROM traces t WHERE +suite = ? AND ref IN (SELECT trace_ref FROM grades)`,
    suite,
  )
  return new Map(rows.map(({ ref, opinions }) => [ref, readOpinions(opinions)]))
}

/** SQL for the refs of the traces that a reviewer has worked on, or been sent. */
export const WORKED_ON = `(SELECT trace_ref FROM current_grades UNION ALL SELECT trace_ref FROM current_notes
  UNION ALL SELECT trace_ref FROM drafts UNION ALL SELECT trace_ref FROM sent_traces
  UNION ALL SELECT a_ref FROM current_preferences UNION ALL SELECT b_ref FROM current_preferences)`
