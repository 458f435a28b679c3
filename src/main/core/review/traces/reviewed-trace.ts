import { listFindings } from '#core/benchmark/traces/findings.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { readTrace } from '#core/benchmark/traces/read.ts'
import { kindsToCheck } from '#core/benchmark/traces/scans.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { draftOf } from '../grades/drafts.ts'
import { gradesOf } from '../grades/grades.ts'
import { notesOf } from '../notes/notes.ts'
/** A trace with everyone's grades and notes, and the owner's draft. */
export function readReviewedTrace(db: ReadDb, traceId: string): TraceDetail {
  const { ref } = requireTrace(db, traceId)
  return {
    ...readTrace(db, traceId),
    grades: gradesOf(db, ref),
    notes: notesOf(db, ref),
    findings: listFindings(db, { traceRef: ref }),
    toCheck: kindsToCheck(db, ref),
    draft: draftOf(db, ref),
  }
}
