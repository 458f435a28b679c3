import type { Grade, Outcome } from '#shared/grade.ts'
import { type RecordKind, record } from '../chain/record.ts'
import type { ReadDb, WriteDb } from '../vault/database.ts'
import { readOwner } from '../vault/owner.ts'
import { draftOf, saveDraft } from './drafts.ts'

export const gradeRecord: RecordKind = {
  kind: 'grade',
  table: 'grades',
  select: `SELECT t.task_ref AS chain, t.trace_id AS traceId, g.reviewer, g.identity_ref AS identity, g.outcome,
      g.note, g.for_buyer AS forBuyer, g.created_at AS createdAt
    FROM grades g JOIN traces t ON t.ref = g.trace_ref WHERE g.ref = ?`,
  describe: (row) => `a grade of trace ${row.traceId}`,
}

export interface GradeInput {
  outcome: Outcome
  note?: string
  forBuyer?: boolean
}

/** Appends the owner's grade. The one that it revises stays in the trace's history. */
export function saveGrade(tx: WriteDb, traceRef: number, input: GradeInput): Grade {
  const owner = readOwner(tx)
  const earlier = gradesOf(tx, traceRef).findLast((grade) => grade.reviewer === owner.name)
  const kept = input.note === undefined ? earlier : undefined
  const note = kept?.note ?? (input.note?.trim() ? input.note : null)
  const forBuyer = note !== null && (input.forBuyer ?? kept?.forBuyer ?? false)
  const ref = tx.run(
    `INSERT INTO grades (trace_ref, reviewer, identity_ref, outcome, note, for_buyer, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?)`,
    ...[traceRef, owner.name, owner.ref, input.outcome, note, Number(forBuyer), tx.now],
  )
  record(tx, gradeRecord, ref)
  // A grade given on the command line must not throw away a different note being written in the window.
  if (draftOf(tx, traceRef)?.note === input.note) saveDraft(tx, traceRef, null)
  return { reviewer: owner.name, outcome: input.outcome, note, forBuyer, createdAt: tx.now, current: true }
}

/** Oldest first. */
export function gradesOf(db: ReadDb, traceRef: number): Grade[] {
  const rows = db.all<Omit<Grade, 'forBuyer' | 'current'> & { forBuyer: number }>(
    `SELECT reviewer, outcome, note, for_buyer AS forBuyer, created_at AS createdAt
     FROM grades WHERE trace_ref = ? ORDER BY ref`,
    traceRef,
  )
  const latest = new Map(rows.map((row) => [row.reviewer, row]))
  return rows.map((row) => ({
    ...row,
    forBuyer: row.forBuyer === 1,
    current: latest.get(row.reviewer) === row,
  }))
}

export function countGraded(db: ReadDb, suite: string): number {
  // The plus keeps SQLite off the suite's index: there are far fewer grades than traces.
  return db.value(
    'SELECT count(*) FROM traces WHERE +suite = ? AND ref IN (SELECT trace_ref FROM grades)',
    suite,
  )
}
