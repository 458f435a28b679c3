import type { RecordKind } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { GradeBody } from '#shared/api/review-bodies.ts'
import { type Grade, NO_DETAIL } from '#shared/model/grade.ts'
import { WHO_COLUMNS } from './reviewer.ts'

export const gradeRecord: RecordKind = {
  kind: 'grade',
  table: 'grades',
  select: `SELECT t.task_ref AS chain, coalesce(t.withdrawn_id, t.trace_id) AS traceId, g.reviewer, g.identity_ref AS identity, g.outcome,
      g.note, g.for_buyer AS forBuyer, g.created_at AS createdAt,
      g.uid, g.detail, g.blind, g.sampled, g.final, g.withdrawn
    FROM grades g JOIN traces t ON t.ref = g.trace_ref WHERE g.ref = ?`,
  describe: (row) => `a grade of trace ${row.traceId}`,
}

type Flag = 'signed' | 'own' | 'forBuyer' | 'blind' | 'sampled' | 'final' | 'withdrawn' | 'current'
type Row = Pick<Grade, 'uid' | 'reviewer' | 'outcome' | 'note' | 'createdAt'> &
  Record<Flag, number | null> & { detail: string | null }

const SELECT = `
  SELECT uid, ${WHO_COLUMNS}, outcome, note, for_buyer AS forBuyer, detail, blind, sampled, final, withdrawn,
    created_at AS createdAt, EXISTS (SELECT 1 FROM current_grades c WHERE c.ref = grades.ref) AS current
  FROM grades WHERE trace_ref = ?`

/** Oldest first. */
export function gradesOf(db: ReadDb, traceRef: number): Grade[] {
  return db.all<Row>(`${SELECT} ORDER BY created_at, reviewer, ref`, traceRef).map(toGrade)
}

export function gradeAt(db: ReadDb, traceRef: number, ref: number): Grade {
  return toGrade(db.get<Row>(`${SELECT} AND ref = ?`, traceRef, ref) as Row)
}

/** Every entry of one identity on a trace, oldest first, as another vault would store it. */
export function gradeBodies(db: ReadDb, traceRef: number, identityRef: number): GradeBody[] {
  return db
    .all<Row>(`${SELECT} AND identity_ref = ? ORDER BY created_at, ref`, traceRef, identityRef)
    .map(toGrade)
    .map(({ reviewer: _name, signed: _signed, own: _own, current: _current, ...body }, index) => ({
      ...body,
      uid: body.uid ?? `g-${traceRef}-${index}-${body.createdAt}`,
    }))
}

function toGrade({ detail, ...row }: Row): Grade {
  return {
    ...row,
    ...NO_DETAIL,
    ...JSON.parse(detail ?? '{}'),
    signed: row.signed === 1,
    own: row.own === 1,
    forBuyer: row.forBuyer === 1,
    blind: row.blind === null ? null : row.blind === 1,
    sampled: row.sampled === null ? null : row.sampled === 1,
    final: row.final === 1,
    withdrawn: row.withdrawn === 1,
    current: row.current === 1,
  }
}
