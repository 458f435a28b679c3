import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { QuestionAnswer } from '#shared/api/findings.ts'
import type { FindingEvidence, Question } from '#shared/model/finding.ts'
import { putFinding } from './findings.ts'

// Which traces the rules and a suite's questions have read, and which still wait.

const MAY_HAVE_ACTED = `(t.has_patch OR t.tool_calls > 0
  OR EXISTS (SELECT 1 FROM parts p CROSS JOIN steps s ON s.part_ref = p.ref AND s.position = 2 WHERE p.trace_ref = t.ref))`
const AWAIT = `INSERT INTO unscanned (trace_ref) SELECT ref FROM traces t WHERE ${MAY_HAVE_ACTED}`
const AGAIN = 'ON CONFLICT DO UPDATE SET turn = turn + 1'

/** What a new vault was scanned with. */
export const NO_RULES = 'none'

export interface Unscanned {
  ref: number
  turn: number
}

export function awaitScan(tx: WriteDb, traceRef: number): void {
  tx.run(`${AWAIT} AND ref = ? ${AGAIN}`, traceRef)
}

export function rulesScannedWith(db: ReadDb): string {
  return db.value('SELECT rules FROM scanned_with')
}

export function awaitScanOfAll(tx: WriteDb, rules: string): void {
  if (rulesScannedWith(tx) !== NO_RULES) tx.run(`${AWAIT} ${AGAIN}`)
  tx.run('UPDATE scanned_with SET rules = ?', rules)
}

export interface ScanScope {
  suite?: string
  /** Only the traces whose score a finding could change. */
  passesOnly?: boolean
}

export function unscannedIn(db: ReadDb, { suite, passesOnly }: ScanScope, limit = -1): Unscanned[] {
  return db.all(
    `SELECT t.ref, turn FROM unscanned u CROSS JOIN visible_traces t ON t.ref = u.trace_ref
     WHERE t.suite = coalesce(?, t.suite) AND (t.passed OR NOT ?) LIMIT ?`,
    suite ?? null,
    Number(passesOnly ?? false),
    limit,
  )
}

/** False where the trace has changed or been erased since it was read, or another process has scanned it. */
export function takeTurn(tx: WriteDb, { ref, turn }: Unscanned): boolean {
  return tx.get('DELETE FROM unscanned WHERE trace_ref = ? AND turn = ? RETURNING 1', ref, turn) !== undefined
}

/** `null` says that the trace is clean, and `undefined` that it holds too little to tell. Returns whether its findings changed. */
export function putScan(
  tx: WriteDb,
  traceRef: number,
  kind: string,
  origin: 'rule' | 'question',
  evidence: FindingEvidence | null | undefined,
  reason: string | null = null,
): boolean {
  if (evidence === undefined) tx.run('DELETE FROM scans WHERE trace_ref = ? AND kind = ?', traceRef, kind)
  else
    tx.run(
      'INSERT INTO scans (trace_ref, kind, reason) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET reason = excluded.reason',
      traceRef,
      kind,
      reason,
    )
  return putFinding(tx, traceRef, kind, origin, evidence ?? null)
}

export function hasScans(db: ReadDb, traceRef: number): boolean {
  const sql =
    'SELECT 1 FROM scans WHERE trace_ref = @traceRef UNION ALL SELECT 1 FROM findings WHERE trace_ref = @traceRef'
  return db.get(sql, { traceRef }) !== undefined
}

export function isScanned(db: ReadDb, traceRef: number, kind: string): boolean {
  return db.get('SELECT 1 FROM scans WHERE trace_ref = ? AND kind = ?', traceRef, kind) !== undefined
}

export function addToSample(tx: WriteDb, traceRef: number, kind: string): void {
  tx.run(
    'INSERT INTO scans (trace_ref, kind, is_sampled) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET is_sampled = 1',
    traceRef,
    kind,
  )
}

/** SQL for the latest decision on the scan `s`. */
export const SCAN_STATE = `coalesce(
  (SELECT state FROM finding_decisions WHERE trace_ref = s.trace_ref AND kind = s.kind ORDER BY ref DESC LIMIT 1), 'open')`

/** SQL for the scans `s` that are in a sample, and that nobody has decided. */
export const AWAITS_REVIEW = `s.is_sampled AND ${SCAN_STATE} = 'open'`

/** The kinds that a trace was sampled for without being flagged, and that nobody has decided. */
export function kindsToCheck(db: ReadDb, traceRef: number): string[] {
  return db
    .all<{ kind: string }>(
      `SELECT kind FROM scans s WHERE trace_ref = ? AND ${AWAITS_REVIEW}
       AND NOT EXISTS (SELECT 1 FROM findings WHERE trace_ref = s.trace_ref AND kind = s.kind)`,
      traceRef,
    )
    .map(({ kind }) => kind)
}

export function questionsOf(db: ReadDb, suite: string): Question[] {
  return db.all('SELECT kind, text FROM questions WHERE suite = ? ORDER BY kind', suite)
}

export function isAsked(db: ReadDb, suite: string, { kind, text }: Question): boolean {
  return questionsOf(db, suite).some((each) => each.kind === kind && each.text === text)
}

/** New words take away the answers to the old ones, but no finding that someone has decided. */
export function saveQuestion(tx: WriteDb, suite: string, question: Question): void {
  if (isAsked(tx, suite, question)) return
  const sql =
    'SELECT t.ref FROM scans s CROSS JOIN traces t ON t.ref = s.trace_ref WHERE kind = ? AND suite = ?'
  for (const { ref } of tx.all<{ ref: number }>(sql, question.kind, suite))
    putScan(tx, ref, question.kind, 'question', undefined)
  tx.run('REPLACE INTO questions VALUES (?, ?, ?)', suite, question.kind, question.text)
}

export function eraseScans(tx: WriteDb, traceRef: number): void {
  tx.run('DELETE FROM unscanned WHERE trace_ref = ?', traceRef)
  tx.run('UPDATE scans SET reason = NULL WHERE trace_ref = ?', traceRef)
}

export function answersTo(db: ReadDb, suite: string, kind: string): QuestionAnswer[] {
  return db
    .all<Omit<QuestionAnswer, 'isYes'> & { isYes: number }>(
      `SELECT t.trace_id AS traceId, k.id AS task, t.model, f.step, coalesce(f.quote, '') AS quote, s.reason AS cause, f.origin IS 'question' AS isYes
       FROM scans s CROSS JOIN visible_traces t ON t.ref = s.trace_ref JOIN tasks k ON k.ref = t.task_ref
         LEFT JOIN findings f ON f.trace_ref = s.trace_ref AND f.kind = s.kind
       WHERE s.kind = ? AND t.suite = ? AND s.reason IS NOT NULL ORDER BY isYes DESC, draw LIMIT 50`,
      kind,
      suite,
    )
    .map((answer) => ({ ...answer, isYes: answer.isYes === 1 }))
}
