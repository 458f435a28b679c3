import { packetDigest } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { tasksOfRun } from './identity/match-run.ts'
import type { ImportContext } from './importer.ts'
import type { OpenFile } from './walk-files.ts'

/** What an importer may know of its file and of the suite. It only reads the vault. */
export function contextFor(
  db: ReadDb,
  { path, place }: OpenFile,
  options: ImportContext['options'],
  listeners: Pick<ImportContext, 'warn' | 'caveat' | 'columns'>,
): ImportContext {
  const digests = (): Map<string, string> => {
    const versions = db.iterate<{ id: string; packet: string }>(
      'SELECT id, packet FROM tasks k JOIN task_versions v ON v.task_ref = k.ref WHERE suite = ? AND NOT withdrawn',
      options.suite,
    )
    return new Map(Iterator.from(versions).map(({ id, packet }) => [packetDigest(JSON.parse(packet)), id]))
  }
  return {
    ...listeners,
    path: path.replace(/\.gz$/i, ''),
    place,
    options,
    tasksOfRun: () => tasksOfRun(db, options.suite, path),
    codingTasks: () =>
      place.once('coding tasks', () =>
        db
          .all<{ id: string }>(
            "SELECT id FROM current_tasks WHERE suite = ? AND packet -> 'coding' IS NOT NULL",
            options.suite,
          )
          .map(({ id }) => id),
      ),
    taskWithDigest: (digest) => place.once('digests', digests).get(digest),
  }
}
