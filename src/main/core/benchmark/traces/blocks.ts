import { toFailure } from '#core/lib/errors/failure.ts'
import { compress, decompress } from '#core/storage/database/blobs.ts'
import type { Db, ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { letOthersWrite } from '#core/storage/database/write-turn.ts'
import type { Progress, Reporter } from '#shared/api/events.ts'
import type { Status } from '#shared/model/trace.ts'
import type { Traits } from './traits.ts'
// Bringing a row into JavaScript costs more than all that analysis then does with it, so a suite's traces are also kept
// as packed blocks. Triggers empty a block when one of its traces changes, and an empty block is read from its traces.

export const BLOCK_BITS = 11
const BLOCK_SIZE = 2 ** BLOCK_BITS

/** What many of a block's traces have in common. */
export interface TraceKind {
  taskVersion: number
  importRef: number
  model: string | null
  status: Status
  passed: number | null
  pending: number
  metFailure: number
  epoch: number | null
  run: number | null
  traits: Traits
}

/** A column for each field, in the order of the refs. `NaN` stands for what is unknown. */
export type TraceBlock = { kinds: TraceKind[] } & Record<(typeof KEYS)[number], Int32Array> &
  Record<(typeof FIGURES)[number], Float64Array>

/** `kind` is a place in `kinds`. */
const KEYS = ['ref', 'task', 'kind'] as const
/** `attemptedAt` is in milliseconds. */
const FIGURES = ['score', 'costUsd', 'latencyMs', 'runSeed', 'attemptedAt'] as const
const HEAD_BYTES = 8
const USUAL_BYTES = 56 * BLOCK_SIZE

type Row = Record<'ref' | 'task', number> &
  Record<'score' | 'costUsd' | 'latencyMs' | 'runSeed', number | null> & {
    kind: string
    attemptedAt: string | null
  }

const SELECT = `
  SELECT ref, task_ref AS task, score, cost_usd AS costUsd, latency_ms AS latencyMs, run_seed AS runSeed,
    attempted_at AS attemptedAt,
    json_object('taskVersion', task_version, 'importRef', import_ref, 'model', model, 'status', status, 'passed', passed,
      'pending', score_high NOT NULL, 'metFailure', met_failure, 'epoch', epoch, 'traits', json(coalesce(traits, '{}')),
      'run', iif(import_ref = 0, (SELECT run_ref FROM run_cells WHERE trace_ref = t.ref), NULL)) AS kind
  FROM traces t`

/** All of a suite's traces, those of an unfinished import too. */
export function blocksOfSuite(db: ReadDb, suite: string): TraceBlock[] {
  return db
    .all<{ block: number }>('SELECT block FROM trace_blocks WHERE suite = ? ORDER BY block', suite)
    .map(({ block }) => unpack(storedBody(db, suite, block) ?? freshBody(db, suite, block)))
}

export function blocksOfTasks(db: ReadDb, taskRefs: number[]): TraceBlock[] {
  const sql = `${SELECT} WHERE task_ref IN (SELECT value FROM json_each(?)) AND suite != '' ORDER BY ref`
  const rows = db.all<Row>(sql, JSON.stringify(taskRefs))
  return Array.from({ length: Math.ceil(rows.length / BLOCK_SIZE) }, (_, index) =>
    unpack(pack(rows.slice(index * BLOCK_SIZE, (index + 1) * BLOCK_SIZE))),
  )
}

/** The empty blocks, but for the newest, which the next trace would empty again. */
export function blocksToFill(db: ReadDb, suite: string): number[] {
  const sql = `SELECT block FROM trace_blocks WHERE suite = ? AND body IS NULL AND block < (SELECT max(ref) >> ${BLOCK_BITS} FROM traces)`
  return db.all<{ block: number }>(sql, suite).map(({ block }) => block)
}

/** It only saves time, so a vault that can't be written to is left as it is. */
export async function fillBlocks(db: Db, suite: string, report: (progress: Progress) => void): Promise<void> {
  const blocks = blocksToFill(db, suite)
  const sql = 'UPDATE trace_blocks SET body = ? WHERE suite = ? AND block = ?'
  for (const [done, block] of blocks.entries()) {
    report({ label: 'Summing up the traces', done, total: blocks.length })
    try {
      db.write((tx) => tx.run(sql, compress(freshBody(tx, suite, block)), suite, block))
    } catch (error) {
      if (toFailure(error).code === 'storage') return
      throw error
    }
    await letOthersWrite()
  }
}

/** The suites whose blocks differ from their traces. */
export function suitesWithWrongBlocks(db: ReadDb, reporter: Reporter): string[] {
  const blocks = db.all<{ suite: string; block: number; sides: number }>(
    `SELECT suite, block, count(*) AS sides FROM (
       SELECT DISTINCT suite, ref >> ${BLOCK_BITS} AS block FROM traces UNION ALL SELECT suite, block FROM trace_blocks
     ) GROUP BY suite, block`,
  )
  return blocks.flatMap(({ suite, block, sides }, done) => {
    reporter.progress({ label: 'Checking the summaries', done, total: blocks.length })
    return sides === 2 && isSound(db, suite, block) ? [] : suite
  })
}

function isSound(db: ReadDb, suite: string, block: number): boolean {
  try {
    return storedBody(db, suite, block)?.equals(freshBody(db, suite, block)) ?? true
  } catch {
    // It can't be unpacked, or a trace's traits are no JSON.
    return false
  }
}

export function emptyAllBlocks(tx: WriteDb): void {
  tx.exec(`DELETE FROM trace_blocks;
    INSERT INTO trace_blocks (suite, block) SELECT DISTINCT suite, ref >> ${BLOCK_BITS} FROM traces`)
}

function storedBody(db: ReadDb, suite: string, block: number): Buffer | null {
  const body = db.value<Buffer | null>(
    'SELECT body FROM trace_blocks WHERE suite = ? AND block = ?',
    suite,
    block,
  )
  return body && decompress(body, USUAL_BYTES)
}

function freshBody(db: ReadDb, suite: string, block: number): Buffer {
  const sql = `${SELECT} WHERE suite = ? AND ref >= ? AND ref < ? ORDER BY ref`
  return pack(db.all<Row>(sql, suite, block * BLOCK_SIZE, (block + 1) * BLOCK_SIZE))
}

/** The number of traces, each column, and then the kinds as JSON. */
function pack(rows: Row[]): Buffer {
  const kinds = new Map<string, number>()
  for (const { kind } of rows) kinds.set(kind, kinds.get(kind) ?? kinds.size)
  const figureOf = (value: string | number | null): number =>
    typeof value === 'string' ? Date.parse(value) : (value ?? Number.NaN)
  const columns = [
    Float64Array.of(rows.length),
    ...FIGURES.map((name) => new Float64Array(rows.map((row) => figureOf(row[name])))),
    ...KEYS.map(
      (name) =>
        new Int32Array(rows.map((row) => (name === 'kind' ? Number(kinds.get(row.kind)) : row[name]))),
    ),
  ]
  return Buffer.concat([
    ...columns.map(({ buffer }) => Buffer.from(buffer)),
    Buffer.from(`[${[...kinds.keys()]}]`),
  ])
}

function unpack(body: Buffer): TraceBlock {
  const count = body.readDoubleLE()
  const keysAt = HEAD_BYTES + 8 * count * FIGURES.length
  const kindsAt = keysAt + 4 * count * KEYS.length
  // A column of numbers must begin at a multiple of their size.
  const { buffer } = body.byteOffset === 0 ? body : new Uint8Array(body)
  return Object.fromEntries([
    ['kinds', JSON.parse(body.toString('utf8', kindsAt))],
    ...FIGURES.map((name, index) => [name, new Float64Array(buffer, HEAD_BYTES + 8 * count * index, count)]),
    ...KEYS.map((name, index) => [name, new Int32Array(buffer, keysAt + 4 * count * index, count)]),
  ])
}
