import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { Mark, Outcome } from '#shared/model/grade.ts'
import type { Split } from '#shared/model/task.ts'
import { onCurrentRows } from '../../grades/contested.ts'
import { nameKey } from '../roster.ts'

export interface Opinion {
  reviewer: string
  outcome: Outcome
  /** Under the names that their rows have now. */
  marks: Mark[]
  signed: boolean
  blind: boolean
  sampled: boolean
  createdAt: string
}

export interface GradedTrace {
  ref: number
  traceId: string
  task: string
  split: Split
  /** One for each reviewer, by name. A final grade isn't among them: its author had read the others. */
  opinions: Opinion[]
  final: Opinion | undefined
}

interface Row
  extends Omit<GradedTrace, 'opinions' | 'final'>,
    Pick<Opinion, 'reviewer' | 'outcome' | 'createdAt'> {
  marks: string | null
  signed: number
  blind: number | null
  sampled: number | null
  final: number | null
}

export function gradedTraces(db: ReadDb, suite: string, reporter: Reporter): GradedTrace[] {
  const rows = db.all<Row>(
    `SELECT t.ref, t.trace_id AS traceId, k.id AS task, k.split, reviewer, outcome, detail -> 'marks' AS marks,
       identity_ref IS NOT NULL AS signed, blind, sampled, final, g.created_at AS createdAt
     FROM current_grades g CROSS JOIN visible_traces t ON t.ref = g.trace_ref
       CROSS JOIN current_tasks k ON k.ref = t.task_ref
     WHERE t.suite = ? ORDER BY t.ref, g.created_at, reviewer`,
    suite,
  )
  // Someone who sent a table and later a pack is one reviewer: the signed spelling and the signed grade count.
  const signedLast = (a: Row, b: Row): number => a.signed - b.signed
  const spellings = new Map(rows.toSorted(signedLast).map((row) => [nameKey(row.reviewer), row.reviewer]))
  const toOpinion = (row: Row): Opinion => ({
    reviewer: spellings.get(nameKey(row.reviewer)) as string,
    outcome: row.outcome,
    marks: onCurrentRows(db, row.ref, JSON.parse(row.marks ?? '[]')),
    signed: row.signed === 1,
    blind: row.blind === 1,
    sampled: row.sampled === 1,
    createdAt: row.createdAt,
  })
  const byTrace = Map.groupBy(rows, (row) => row.ref)
  return [...byTrace.values()].map((grades, done) => {
    reporter.progress({ label: 'Reading grades', done, total: byTrace.size })
    const { ref, traceId, task, split } = grades[0] as Row
    const given = grades
      .filter((row) => !row.final)
      .sort(signedLast)
      .map(toOpinion)
    const byReviewer = new Map(given.map((opinion) => [opinion.reviewer, opinion]))
    return {
      ref,
      traceId,
      task,
      split,
      opinions: [...byReviewer.values()].sort((a, b) => byName(a.reviewer, b.reviewer)),
      final: grades
        .filter((row) => row.final)
        .map(toOpinion)
        .at(-1),
    }
  })
}

export function byName(a: string, b: string): number {
  return Number(a > b) - Number(a < b)
}
