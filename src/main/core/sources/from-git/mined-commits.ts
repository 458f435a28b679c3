import { sourceOf } from '#core/benchmark/tasks/drafted.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { MinedDraft, MinedTask } from '#shared/api/coding.ts'
export type MinedOutcome = { reason: string } | (MinedTask & { warnings: string[] })

/** A task stands whatever the settings. A skipped commit is tried again under others. */
export function outcomeOf(
  db: ReadDb,
  suite: string,
  hash: string,
  settings: string,
): MinedOutcome | undefined {
  const row = db.get<{ settings: string; outcome: string }>(
    'SELECT settings, outcome FROM mined_commits WHERE suite = ? AND hash = ?',
    suite,
    hash,
  )
  const outcome: MinedOutcome | undefined = row && JSON.parse(row.outcome)
  if (!outcome || 'reason' in outcome) return row?.settings === settings ? outcome : undefined
  const task = taskOfCommit(db, suite, hash)
  return task ? { ...outcome, task } : { reason: 'Its draft was dropped.' }
}

export function taskOfCommit(db: ReadDb, suite: string, hash: string): string | undefined {
  return db.get<{ id: string }>(
    "SELECT id FROM current_tasks WHERE suite = ? AND packet ->> 'source' = ?",
    suite,
    sourceOf(hash),
  )?.id
}

export function keepOutcome(
  tx: WriteDb,
  suite: string,
  hash: string,
  settings: string,
  outcome: MinedOutcome,
): void {
  tx.run(
    'REPLACE INTO mined_commits (suite, hash, settings, outcome) VALUES (?, ?, ?, ?)',
    suite,
    hash,
    settings,
    JSON.stringify(outcome),
  )
}

/** The mined tasks that nobody has kept or dropped yet. */
export function listDrafts(db: ReadDb, suite: string): MinedDraft[] {
  return db
    .all<{ task: string; prompt: string; outcome: string }>(
      `SELECT k.id AS task, k.packet ->> 'prompt' AS prompt, m.outcome FROM mined_commits m
       JOIN current_tasks k ON k.suite = m.suite AND k.packet ->> 'source' = ? || m.hash
       WHERE m.suite = ? AND NOT m.is_reviewed AND m.outcome ->> 'task' IS NOT NULL ORDER BY k.ref`,
      sourceOf(''),
      suite,
    )
    .map(({ outcome, ...task }) => {
      const { commit, turnGreen, stayGreen, warnings }: MinedTask & { warnings: string[] } =
        JSON.parse(outcome)
      return {
        ...task,
        commit,
        turnGreen: turnGreen.slice(0, 20),
        tests: turnGreen.length + stayGreen.length,
        warnings,
      }
    })
}

export function keepMined(tx: WriteDb, suite: string, task: string): void {
  tx.run(
    'UPDATE mined_commits SET is_reviewed = 1 WHERE suite = ? AND ? || hash = ?',
    suite,
    sourceOf(''),
    requireTask(tx, suite, task).packet.source ?? '',
  )
}
