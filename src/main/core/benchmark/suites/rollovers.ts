import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Retirement } from '#shared/api/rollover.ts'
import { isRetired } from '#shared/model/task.ts'
import { findTask } from '../tasks/tasks.ts'
import type { WrittenTask } from './revise.ts'

export interface Rollover {
  version: string
  /** How many briefs the suite had issued by then. */
  briefs: number
}

export const rolloverRecord: RecordKind = {
  kind: 'rollover',
  table: 'rollovers',
  select: `SELECT 0 AS chain, suite, from_version AS fromVersion, version, briefs, retired, created_at AS createdAt
    FROM rollovers WHERE ref = ?`,
  describe: (row) => `the rollover of ${row.suite} to version ${row.version}`,
}

export function keepRollover(
  tx: WriteDb,
  { suite, from, version, retired }: { suite: string; from: string; version: string; retired: Retirement[] },
): void {
  const ref = tx.run(
    `INSERT INTO rollovers (suite, from_version, version, briefs, retired, created_at, last_trace)
     VALUES (@suite, @from, @version, (SELECT count(*) FROM briefs WHERE suite = @suite), @retired, @now,
       (SELECT coalesce(max(ref), 0) FROM visible_traces WHERE suite = @suite))`,
    { suite, from, version, retired: JSON.stringify(retired), now: tx.now },
  )
  record(tx, rolloverRecord, ref)
}

export interface RolloverMark {
  at: string
  /** A trace with a higher ref came after it. */
  lastTrace: number
}

/** Oldest first. */
export function rolloverMarks(db: ReadDb, suite: string): RolloverMark[] {
  return db.all(
    'SELECT created_at AS at, last_trace AS lastTrace FROM rollovers WHERE suite = ? ORDER BY ref',
    suite,
  )
}

export function lastRollover(db: ReadDb, suite: string): Rollover | undefined {
  return db.get('SELECT version, briefs FROM rollovers WHERE suite = ? ORDER BY ref DESC LIMIT 1', suite)
}

/**
 * Applies past rollovers to a task read from a folder: it keeps its `replaces` unless the folder gives one, and stays
 * public if it was published and is still retired.
 */
export function underRollovers(db: ReadDb, suite: string): (task: WrittenTask) => WrittenTask {
  const retirements = db
    .all<{ retired: string }>('SELECT retired FROM rollovers WHERE suite = ?', suite)
    .flatMap(({ retired }): Retirement[] => JSON.parse(retired))
  return (task) => {
    const wasLinked = retirements.some(({ replacement }) => replacement === task.id)
    const wasPublished = retirements.some((each) => each.published && each.task === task.id)
    const current = wasLinked || wasPublished ? findTask(db, suite, task.id)?.packet : undefined
    if (!current) return task
    const packet = { ...task.packet }
    if (wasLinked) packet.replaces ??= current.replaces
    if (wasPublished && current.split === 'public' && isRetired(packet)) packet.split = 'public'
    return { ...task, packet }
  }
}
