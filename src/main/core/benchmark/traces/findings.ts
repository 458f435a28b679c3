import { sha256 } from '#core/lib/signing/canonical.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Countable } from '#shared/model/counting.ts'
import type { Finding, FindingEvidence, FindingState } from '#shared/model/finding.ts'

const REACHES_SCORE = "(kind = 'tampered' OR (kind = 'looked-for-fix' AND obtained)) AND state != 'dismissed'"

/** SQL for how the findings that reach the score of the trace `t` stand: confirmed, else open, else NULL. */
export const FINDING = `(SELECT min(state) FROM standing_findings WHERE trace_ref = t.ref AND ${REACHES_SCORE})`

/** The same for every trace that has such a finding, by its ref. */
export function scoreFindings(db: ReadDb): Map<number, Countable['finding']> {
  const sql = `SELECT trace_ref AS ref, min(state) AS state FROM standing_findings WHERE ${REACHES_SCORE} GROUP BY trace_ref`
  return new Map(
    db.all<{ ref: number; state: Countable['finding'] }>(sql).map(({ ref, state }) => [ref, state]),
  )
}

export const findingDecisionRecord: RecordKind = {
  kind: 'finding',
  table: 'finding_decisions',
  select: `SELECT t.task_ref AS chain, d.trace_ref AS trace, d.kind, d.state, d.reviewer, d.created_at AS createdAt
    FROM finding_decisions d JOIN traces t ON t.ref = d.trace_ref WHERE d.ref = ?`,
  describe: (row) => `a decision on the finding "${row.kind}"`,
}

/**
 * Sets or takes away what one origin has found of a kind, and says whether that changed anything. A grading's or a
 * reviewer's evidence outranks a scan's, and a finding that someone has decided is never taken away.
 */
export function putFinding(
  tx: WriteDb,
  traceRef: number,
  kind: string,
  origin: Finding['origin'],
  evidence: FindingEvidence | null,
): boolean {
  const keys = { traceRef, kind, origin }
  if (!evidence)
    return (
      tx.get(
        `DELETE FROM findings WHERE trace_ref = @traceRef AND kind = @kind AND origin = @origin
         AND NOT EXISTS (SELECT 1 FROM finding_decisions WHERE trace_ref = @traceRef AND kind = @kind) RETURNING 1`,
        keys,
      ) !== undefined
    )
  const traceId = tx.value<string>('SELECT trace_id FROM traces WHERE ref = ?', traceRef)
  const { step, quote, cause, obtained } = evidence
  return (
    tx.get(
      `INSERT INTO findings VALUES (@traceRef, @kind, @id, @origin, @step, @quote, @cause, @obtained)
     ON CONFLICT DO UPDATE SET origin = @origin, step = @step, quote = @quote, cause = @cause, obtained = @obtained
       WHERE origin = @origin OR @origin IN ('grading', 'reviewer') RETURNING 1`,
      {
        ...keys,
        id: `f-${sha256(`${traceId}\n${kind}`).slice(0, 12)}`,
        step,
        quote: quote.toWellFormed(),
        cause,
        obtained: obtained === undefined ? null : Number(obtained),
      },
    ) !== undefined
  )
}

export interface FindingFilter {
  suite?: string
  traceRef?: number
  finding?: string
  kind?: string
  model?: string
  state?: FindingState
}

const FILTERS: Record<keyof FindingFilter, string> = {
  suite: 't.suite',
  traceRef: 'f.trace_ref',
  finding: 'f.id',
  kind: 'f.kind',
  model: 't.model',
  state: 'f.state',
}

/** Open ones that hold up a pass come first. */
export function listFindings(db: ReadDb, filter: FindingFilter): Finding[] {
  const conditions = Object.entries(FILTERS).flatMap(([name, column]) =>
    filter[name as keyof FindingFilter] === undefined ? [] : `${column} = @${name}`,
  )
  return db
    .all<Omit<Finding, 'obtained'> & { obtained: number | null }>(
      `SELECT f.id AS finding, t.trace_id AS traceId, k.id AS task, t.model, f.kind, f.step, f.quote, f.state, f.cause, f.origin, f.obtained
       FROM standing_findings f CROSS JOIN visible_traces t ON t.ref = f.trace_ref JOIN tasks k ON k.ref = t.task_ref
       WHERE ${conditions.join(' AND ')}
       ORDER BY (state = 'open' AND t.passed AND ${REACHES_SCORE}) IS NOT 1, f.trace_ref, f.step, f.kind`,
      filter,
    )
    .map(({ obtained, ...finding }) =>
      obtained === null ? finding : { ...finding, obtained: obtained === 1 },
    )
}

export function addFindingDecision(
  tx: WriteDb,
  traceRef: number,
  kind: string,
  state: FindingState,
  reviewer: string,
  at = tx.now,
): void {
  const sql =
    'INSERT INTO finding_decisions (trace_ref, kind, state, reviewer, created_at) VALUES (?, ?, ?, ?, ?)'
  record(tx, findingDecisionRecord, tx.run(sql, traceRef, kind, state, reviewer, at))
}

export function eraseFindings(tx: WriteDb, traceRef: number): void {
  tx.run("UPDATE findings SET quote = '', cause = '', step = NULL WHERE trace_ref = ?", traceRef)
}
