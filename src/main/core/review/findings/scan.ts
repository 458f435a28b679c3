import { fold } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { stepsOfPart } from '#core/benchmark/traces/read.ts'
import {
  awaitScanOfAll,
  hasScans,
  NO_RULES,
  putScan,
  rulesScannedWith,
  type ScanScope,
  takeTurn,
  type Unscanned,
  unscannedIn,
} from '#core/benchmark/traces/scans.ts'
import { refreshResult } from '#core/benchmark/traces/store.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { FindingEvidence } from '#shared/model/finding.ts'
import { type Attempt, activityOf } from './activity/activity.ts'
import { RULES } from './rules/registry.ts'

const RULE_VERSIONS = JSON.stringify(Object.entries(RULES).map(([kind, { version }]) => [kind, version]))
const BATCH_MS = 100

export function isScanDue(db: ReadDb, scope: ScanScope): boolean {
  const hasTraces = (): boolean =>
    db.get('SELECT 1 FROM steps') !== undefined || db.get('SELECT 1 FROM unscanned') !== undefined
  return [RULE_VERSIONS, NO_RULES].includes(rulesScannedWith(db))
    ? unscannedIn(db, scope, 1).length > 0
    : hasTraces()
}

type Verdicts = [kind: string, evidence: FindingEvidence | null | undefined][]

export function applyRules(attempt: Attempt): Verdicts {
  const activity = activityOf(attempt)
  return Object.entries(RULES).map(([kind, rule]) => [kind, rule.find(activity)])
}

/** Applies the rules to the traces that are new or have changed, or to all of them if a rule has. */
export function scanTraces(job: Job, scope: ScanScope): { scanned: number; found: number } {
  const { db } = job.vault
  const counts = { scanned: 0, found: 0 }
  if (!isScanDue(db, scope)) return counts
  if (rulesScannedWith(db) !== RULE_VERSIONS) db.write((tx) => awaitScanOfAll(tx, RULE_VERSIONS))
  const due = unscannedIn(db, scope)
  for (let done = 0; done < due.length; ) {
    job.progress({ label: 'Scanning traces', done, total: due.length })
    const batch: [Unscanned, Verdicts][] = []
    const until = performance.now() + BATCH_MS
    db.snapshot((at) => {
      do {
        const trace = due[done++] as Unscanned
        const attempt = attemptAt(at, trace.ref)
        batch.push([trace, attempt ? applyRules(attempt) : []])
      } while (done < due.length && performance.now() < until)
    })
    db.write((tx) => {
      for (const [trace, verdicts] of batch) {
        if (!takeTurn(tx, trace)) continue
        // With nothing stored, there is nothing for a rule that can't tell to take away.
        const told = hasScans(tx, trace.ref)
          ? verdicts
          : verdicts.filter(([, evidence]) => evidence !== undefined)
        const changed = told.map(([kind, evidence]) => putScan(tx, trace.ref, kind, 'rule', evidence))
        if (changed.includes(true)) refreshResult(tx, trace.ref)
        counts.scanned += Number(verdicts.some(([, evidence]) => evidence !== undefined))
        counts.found += verdicts.filter(([, evidence]) => evidence).length
      }
    })
  }
  return counts
}

/** An erased trace keeps the findings that it had, and one from a pack those that came with it. */
function attemptAt(db: ReadDb, ref: number): Attempt | undefined {
  const row = db.get<{ task: string; passed: number | null }>(
    `SELECT k.id AS task, passed FROM visible_traces t JOIN tasks k ON k.ref = t.task_ref
     WHERE t.ref = ? AND NOT EXISTS (SELECT 1 FROM erasures WHERE trace_ref = t.ref)
       AND NOT EXISTS (SELECT 1 FROM received_traces WHERE trace_ref = t.ref)`,
    ref,
  )
  if (!row) return undefined
  const { facts, holder } = fold(partsOf(db, ref))
  const patch = holder('patch')?.part.patch
  return {
    task: row.task,
    steps: stepsOfPart(db, holder('steps')?.ref ?? 0),
    patch: patch ? readBlob(db, patch).toString() : null,
    passed: row.passed === null ? null : row.passed === 1,
    isSubmitted:
      (facts.status ?? 'completed') === 'completed' && (facts.endedBy ?? 'no-patch') === 'no-patch',
    isGradedHere: holder('grading') !== undefined,
  }
}
