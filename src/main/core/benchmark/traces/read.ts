import { decompress, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { Page } from '#shared/api/method.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import { failureReasons } from '#shared/model/grade.ts'
import { tally } from '#shared/model/ledger.ts'
import type { Playback } from '#shared/model/playback.ts'
import type { Step, TestGroup, TraceDetail } from '#shared/model/trace.ts'
import { findSuite } from '../tasks/suites.ts'
import { answeredPacket } from '../tasks/tasks.ts'
import { type Folded, fold } from './fold.ts'
import { requireTrace, summaryOf } from './list.ts'
import { partsOf, type StoredPart } from './parts.ts'

export type UnreviewedTrace = Omit<TraceDetail, 'grades' | 'notes' | 'findings' | 'toCheck' | 'draft'>

export function readTrace(db: ReadDb, traceId: string): UnreviewedTrace {
  const { ref, suite, taskRef, taskVersion } = requireTrace(db, traceId)
  const parts = partsOf(db, ref)
  const { facts, holder, scoredBy } = fold(parts)
  const steps = holder('steps')?.part.steps
  const counted = facts.status === 'error' ? undefined : scoredBy
  const origins = parts.map(
    ({ origin, addedAt }) => [JSON.stringify(origin), { ...origin, addedAt }] as const,
  )
  return {
    ...facts,
    ...summaryOf(db, ref),
    suite,
    taskVersion,
    masked: false,
    seal: db.value('SELECT (SELECT version FROM seals WHERE ref = seal_ref) FROM traces WHERE ref = ?', ref),
    scoredWith: counted?.part.ledger?.scoredWith ?? null,
    packet: answeredPacket(db, taskRef, taskVersion),
    output: holder('output')?.part.output ?? null,
    stepCount: steps?.count ?? 0,
    imageList: steps?.images ?? [],
    screenshots: holder('screenshots')?.part.screenshots ?? [],
    hasCalls: parts.some(({ part }) => part.calls !== undefined),
    hasTests: holder('tests') !== undefined,
    hasPhases: hasPhases(db, holder('playback')?.part.playback),
    ledger: counted?.part.ledger?.rows ?? [],
    earlierLedgers: parts.flatMap(({ part: { ledger }, addedAt, ref: partRef }) =>
      ledger && partRef !== counted?.ref ? [{ addedAt, score: tally(ledger).score, rows: ledger.rows }] : [],
    ),
    failureReasons: failureReasons(findSuite(db, suite)?.failureReasons),
    origins: [...new Map(origins).values()],
    metadata: Object.fromEntries(parts.flatMap(({ part }) => Object.entries(part.metadata ?? {}))),
  }
}

function hasPhases(db: ReadDb, playback: string | undefined): boolean {
  if (playback === undefined) return false
  const json = readBlob(db, playback)
  // Most recordings are long and have no phases, which shows without parsing them.
  return json.includes('"attempts":') && (JSON.parse(json.toString()) as Playback).attempts !== undefined
}

/** `after` counts the steps to pass over. */
export function readSteps(db: ReadDb, traceId: string, after: number, limit: number): Page<Step> {
  const rows = db.all<{ ref: number; body: Buffer }>(
    'SELECT position + 1 AS ref, body FROM steps WHERE part_ref = ? AND position >= ? ORDER BY position LIMIT +?',
    foldTrace(db, traceId).holder('steps')?.ref ?? 0,
    after,
    limit + 1,
  )
  return toPage(rows, limit, stepOf)
}

export function stepsOfPart(db: ReadDb, partRef: number): Step[] {
  return db
    .all<{ body: Buffer }>('SELECT body FROM steps WHERE part_ref = ? ORDER BY position', partRef)
    .map(stepOf)
}

function stepOf({ body }: { body: Buffer }): Step {
  return JSON.parse(decompress(body).toString())
}

export function* eachStep(db: ReadDb, traceId: string): Generator<Step> {
  for (let after: number | null = 0; after !== null; ) {
    const page = readSteps(db, traceId, after, 500)
    yield* page.items
    after = page.next
  }
}

export function readPatch(db: ReadDb, traceId: string): string | null {
  const blob = foldTrace(db, traceId).holder('patch')?.part.patch
  return blob ? readBlob(db, blob).toString() : null
}

export function readTests(db: ReadDb, traceId: string): TestGroup[] {
  const blob = foldTrace(db, traceId).holder('tests')?.part.tests
  return blob ? JSON.parse(readBlob(db, blob).toString()) : []
}

export function callsIn(db: ReadDb, parts: StoredPart[]): RecordedCall[] {
  return parts.flatMap(({ part }) =>
    typeof part.calls === 'string' ? JSON.parse(readBlob(db, part.calls).toString()) : (part.calls ?? []),
  )
}

export function readCalls(db: ReadDb, traceId: string): RecordedCall[] {
  return callsIn(db, partsOf(db, requireTrace(db, traceId).ref))
}

function foldTrace(db: ReadDb, traceId: string): Folded<StoredPart> {
  return fold(partsOf(db, requireTrace(db, traceId).ref))
}
