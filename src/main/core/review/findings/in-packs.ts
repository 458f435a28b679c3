import { z } from 'zod'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { addFindingDecision, listFindings, putFinding } from '#core/benchmark/traces/findings.ts'
import { addToSample } from '#core/benchmark/traces/scans.ts'
import { refreshResult } from '#core/benchmark/traces/store.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { label } from '#shared/api/method.ts'
import { FINDING_ORIGINS, FINDING_STATES } from '#shared/model/finding.ts'

const evidence = {
  step: z.int().positive().nullable(),
  quote: z.string().max(2000),
  cause: z.string().max(20_000),
}

/** What was found in a trace that goes to a reviewer, and the kinds that it was sampled for. */
export const sentFindings = z.object({
  findings: z
    .array(
      z.object({
        kind: label,
        origin: z.enum(FINDING_ORIGINS),
        ...evidence,
        obtained: z.boolean().optional(),
      }),
    )
    .optional(),
  toCheck: z.array(label).optional(),
})
export type SentFindings = z.output<typeof sentFindings>

export const findingDecision = z.object({
  kind: label,
  state: z.enum(FINDING_STATES),
  createdAt: z.iso.datetime(),
  ...evidence,
})
type Decision = z.output<typeof findingDecision>

export function receiveFindings(
  tx: WriteDb,
  traceRef: number,
  { findings = [], toCheck = [] }: SentFindings,
): void {
  for (const { kind, origin, ...shown } of findings) putFinding(tx, traceRef, kind, origin, shown)
  for (const kind of toCheck) addToSample(tx, traceRef, kind)
  if (findings.length > 0) refreshResult(tx, traceRef)
}

/** The owner's, oldest first. */
export function decisionsToReturn(db: ReadDb, traceRef: number): Decision[] {
  return db.all(
    `SELECT d.kind, state, created_at AS createdAt, step, coalesce(quote, '') AS quote, coalesce(cause, '') AS cause
     FROM finding_decisions d LEFT JOIN findings f USING (trace_ref, kind) WHERE trace_ref = ? AND reviewer = ? ORDER BY ref`,
    traceRef,
    readOwner(db).fingerprint,
  )
}

/** A decision that the vault has is passed over, and none replaces one of the owner's. */
export function mergeDecisions(tx: WriteDb, traceRef: number, reviewer: string, decisions: Decision[]): void {
  for (const { kind, state, createdAt, ...shown } of decisions) {
    const isSettled = tx.get(
      `SELECT 1 FROM finding_decisions WHERE trace_ref = ? AND kind = ?
       AND (reviewer = ? OR (reviewer = ? AND (created_at > ? OR (created_at = ? AND state = ?))))`,
      ...[traceRef, kind, readOwner(tx).fingerprint, reviewer, createdAt, createdAt, state],
    )
    if (isSettled) continue
    const isErased = erasureOf(tx, traceRef)
    if (state === 'confirmed' && !listFindings(tx, { traceRef, kind })[0])
      putFinding(tx, traceRef, kind, 'reviewer', isErased ? { step: null, quote: '', cause: '' } : shown)
    addFindingDecision(tx, traceRef, kind, state, reviewer, createdAt)
    refreshResult(tx, traceRef)
  }
}
