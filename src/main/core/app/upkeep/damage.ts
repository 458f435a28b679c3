import { toFailure } from '#core/lib/errors/failure.ts'
import { purgedLinks } from '#core/review/teams/purge/store.ts'
import type { RecordedRow } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { automaticBackups } from '#core/storage/vault/automatic-backups.ts'
import { isGoodBackup, readManifest } from '#core/storage/vault/backup-folder.ts'
import { messageOf } from '#shared/api/result.ts'
import type { ChainProblem } from '#shared/api/vault.ts'
import { counted, inWords, sentences, showTime } from '#shared/text/display.ts'

// A page that fails to decrypt spoils the transaction that met it, so all of this reads outside one.

const MAX_NAMED = 40
const BAD_PAGE = 'a page fails its checksum'

/** Nothing if every page is sound. Else the damaged tables, and then what was recorded and can't be read. */
export function surveyDamage(job: Job): ChainProblem[] {
  const { db } = job.vault
  job.progress({ label: 'Checking the database', done: 0, total: 0 })
  const damage = damageIn(db, '1')
  if (!damage) return []
  const tables = db
    .all<{ name: string }>("SELECT name FROM sqlite_schema WHERE type = 'table' ORDER BY name")
    .flatMap(({ name }) => (damageIn(db, `'${name}'`) ? name : []))
  const { lost, sound, unlisted } = sortRecords(db, job)
  const messages = [
    `The database is damaged${tables.length > 0 ? `, in ${tables.length > 1 ? 'the tables' : 'the table'} ${inWords(tables)}` : ''}: ${damage}. Nothing was deleted.`,
    wayBack(job),
    `${counted(sound, 'record')} can still be read, and ${lost.length} can't.${unlisted > 0 ? ` Up to ${unlisted} more are unknown, because their links are damaged.` : ''}`,
    ...lost.slice(0, MAX_NAMED).map((what) => `Unreadable: ${what}.`),
  ]
  return messages.map((message) => ({ kind: 'database', message }))
}

function damageIn(db: ReadDb, scope: string): string | null {
  try {
    const verdict = db.value<string>(`PRAGMA integrity_check(${scope})`)
    if (verdict === 'ok') return null
    return verdict.includes('unable to get the page') ? BAD_PAGE : verdict.replace(/^\*\*\*.*\n/, '')
  } catch (error) {
    // A drive that has gone away is not damage.
    if (toFailure(error).code === 'storage') throw error
    return toFailure(error).code === 'damaged' ? BAD_PAGE : messageOf(error)
  }
}

function sortRecords(db: ReadDb, job: Job): { lost: string[]; sound: number; unlisted: number } {
  const sorted = { lost: [] as string[], sound: 0, unlisted: 0 }
  const purged = readable(() => purgedLinks(db))
  const total =
    readable(() => db.value<number>('SELECT max(ref) FROM links')) ??
    db.value<number>("SELECT seq FROM sqlite_sequence WHERE name = 'links'")
  for (let ref = 1; ref <= total; ref++) {
    job.progress({ label: 'Finding what the damage affects', done: ref, total })
    if (purged?.has(ref)) continue
    const links = readable(() =>
      db.all<{ kind: string; subject: number }>('SELECT kind, subject FROM links WHERE ref = ?', ref),
    )
    if (!links) sorted.unlisted += 1
    for (const { kind: name, subject } of links ?? []) {
      const kind = job.recordKinds.get(name)
      const row = kind && readable(() => db.get<RecordedRow>(kind.select, subject))
      if (!kind || !row) sorted.lost.push(`row ${subject} of ${kind?.table ?? name}${ownerOf(db, ref)}`)
      else if (readable(() => kind.audit?.(db, subject, row) ?? true)) sorted.sound += 1
      else sorted.lost.push(kind.describe(row))
    }
  }
  return sorted
}

function ownerOf(db: ReadDb, link: number): string {
  const sql = 'SELECT suite, id FROM tasks WHERE ref = (SELECT chain FROM links WHERE ref = ?)'
  const task = readable(() => db.get<{ suite: string; id: string }>(sql, link))
  return task ? `, on the task ${task.id} in ${task.suite}` : ''
}

function readable<Value>(read: () => Value): Value | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

function wayBack(job: Job): string {
  const { db, folder } = job.vault
  const made = readable(() =>
    db.all<{ out: string }>(
      "SELECT detail ->> 'out' AS out FROM events WHERE name = 'backed-up' ORDER BY ref DESC",
    ),
  )
  const good = [...(made ?? []).map(({ out }) => out), ...automaticBackups(folder)].find((backup) =>
    isGoodBackup(backup, job),
  )
  return sentences(
    good
      ? `The newest good backup is ${good}, of ${showTime(readManifest(good).createdAt)}. Restore it into a new folder, and keep this one.`
      : 'No good backup was found where this vault made them. Keep this folder.',
    'Backing this vault up now rescues all that can still be read.',
  )
}
