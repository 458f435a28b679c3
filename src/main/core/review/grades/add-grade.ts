import { ERASED } from '#core/benchmark/erasure/remnants.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { refreshResult } from '#core/benchmark/traces/store.ts'
import { record } from '#core/storage/chain/record.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { GradeBody } from '#shared/api/review-bodies.ts'
import type { Grade } from '#shared/model/grade.ts'
import { gradeAt, gradeRecord } from './grades.ts'
import { applyMarks } from './marks.ts'
import { freshId, type ReviewEntry, timeAfter } from './reviewer.ts'

/** Appends anyone's grade, and brings the ledger into line with it. `null` if the vault already has its uid. */
export function addGrade(
  tx: WriteDb,
  traceRef: number,
  entry: ReviewEntry<GradeBody, 'outcome'>,
): Grade | null {
  const grade = insertGrade(tx, traceRef, entry)
  if (grade) applyMarks(tx, traceRef, grade)
  return grade
}

export function insertGrade(
  tx: WriteDb,
  traceRef: number,
  given: ReviewEntry<GradeBody, 'outcome'>,
): Grade | null {
  const entry = erasureOf(tx, traceRef) ? withoutText(given) : given
  const { uid = freshId('g'), reviewer, identityRef, failureReason, marks, evidenceSeen, excerpt } = entry
  if (tx.get('SELECT 1 FROM grades WHERE uid = ?', uid)) return null
  const latest = tx.value<string | null>(
    'SELECT max(created_at) FROM grades WHERE trace_ref = ? AND (reviewer = ? OR final)',
    traceRef,
    reviewer,
  )
  const note = entry.note?.trim() ? entry.note : null
  const known = (flag?: boolean | null): number | null => (typeof flag === 'boolean' ? Number(flag) : null)
  const ref = tx.run(
    `INSERT INTO grades (uid, trace_ref, reviewer, identity_ref, outcome, note, for_buyer, detail,
       blind, sampled, final, withdrawn, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    uid,
    traceRef,
    reviewer,
    identityRef,
    entry.outcome,
    note,
    Number(note !== null && !!entry.forBuyer),
    JSON.stringify({ failureReason, marks, evidenceSeen, excerpt }),
    known(entry.blind),
    known(entry.sampled),
    entry.final ? 1 : null,
    entry.withdrawn ? 1 : null,
    entry.createdAt ?? timeAfter(tx, latest),
  )
  record(tx, gradeRecord, ref)
  refreshResult(tx, traceRef)
  return gradeAt(tx, traceRef, ref)
}

/** A grade that comes back from a reviewer may quote a trace that has since been erased. */
function withoutText(entry: ReviewEntry<GradeBody, 'outcome'>): ReviewEntry<GradeBody, 'outcome'> {
  return {
    ...entry,
    note: entry.note && ERASED,
    forBuyer: false,
    excerpt: undefined,
    marks: entry.marks?.map((mark) => ({ ...mark, reason: mark.reason && ERASED })),
  }
}
