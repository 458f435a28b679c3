import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { OUTCOME_LABELS, type Outcome } from '#shared/model/grade.ts'
import { isOverridden } from '#shared/model/ledger.ts'
import { anchorPlace } from '#shared/text/review.ts'

export interface BuyerNote {
  traceId: string
  reviewer: string
  signed: boolean
  /** Its grade's outcome, or where it points. Never a quotation, a path or an image, which could be a holdout's. */
  about: string
  note: string
}

type Row = Omit<BuyerNote, 'signed' | 'about'> & { signed: number }

const WHO = 't.trace_id AS traceId, reviewer, identity_ref IS NOT NULL AS signed'

/** The notes of grades, and then the anchored ones. */
export function buyerNotes(db: ReadDb, suite: string): BuyerNote[] {
  const ofGrades = db.all<Row & { outcome: Outcome; final: number | null }>(
    `SELECT ${WHO}, outcome, final, note FROM current_grades g CROSS JOIN traces t ON t.ref = g.trace_ref
     WHERE t.suite = ? AND for_buyer ORDER BY final DESC, g.created_at, reviewer`,
    suite,
  )
  const anchored = db.all<Row & { anchor: string }>(
    `SELECT ${WHO}, anchor, text AS note FROM current_notes n CROSS JOIN traces t ON t.ref = n.trace_ref
     WHERE t.suite = ? AND for_buyer AND trim(text) != '' ORDER BY n.created_at, reviewer`,
    suite,
  )
  return [
    ...ofGrades.map(({ outcome, final, ...row }) => ({
      ...row,
      about: `${OUTCOME_LABELS[outcome]}${final ? ', as the final grade' : ''}`,
    })),
    ...anchored.map(({ anchor, ...row }) => ({ ...row, about: `On ${anchorPlace(JSON.parse(anchor))}` })),
  ].map((note) => ({ ...note, signed: note.signed === 1 }))
}

export function overriddenTraces(db: ReadDb, suite: string): Set<string> {
  const reviewed = db.all<{ ref: number; traceId: string }>(
    `SELECT DISTINCT t.ref, t.trace_id AS traceId FROM parts p CROSS JOIN traces t ON t.ref = p.trace_ref
       WHERE t.suite = ? AND p.slot = 'score' AND p.origin ->> 'format' = 'reviewer'`,
    suite,
  )
  return new Set(
    reviewed.filter(({ ref }) => ledgerOf(db, ref)?.rows.some(isOverridden)).map(({ traceId }) => traceId),
  )
}

/** By each trace's ref: the reason of its final grade, or else of its latest that gives one. */
export function failureReasonsIn(db: ReadDb, suite: string): Map<number, string> {
  const given = db.all<{ ref: number; reason: string }>(
    `SELECT t.ref, detail ->> 'failureReason' AS reason FROM current_grades g CROSS JOIN traces t ON t.ref = g.trace_ref
     WHERE t.suite = ? AND outcome IN ('partial', 'rejected') AND reason NOT NULL ORDER BY final, g.created_at`,
    suite,
  )
  return new Map(given.map(({ ref, reason }) => [ref, reason]))
}
