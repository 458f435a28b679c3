import { setTimeout as pause } from 'node:timers/promises'
import { tryLock } from '#core/lib/files/folder-lock.ts'
import { countPending, recordFor, recordPending, takeNewestPending } from '#core/storage/chain/pending.ts'
import { deleteBlobsOfImport } from '#core/storage/database/blobs.ts'
import type { Db, Vault, WriteDb } from '#core/storage/database/database.ts'
import { letOthersWrite } from '#core/storage/database/write-turn.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Reporter } from '#shared/api/events.ts'
import { taskRecord } from '../tasks/tasks.ts'
import { partRecord } from '../traces/record.ts'
import { refreshSummary } from '../traces/store.ts'
import { addReplacement, importRecord, nextImportRef, replacementRecord } from './history.ts'

// A file is written in short transactions under a pending import, whose rows no reader sees.
// Once the whole file has been read it is accepted: its rows are put on their chains, and one
// last step makes them visible. An import that ends before it is accepted is removed instead.

const LINKS_PER_TRANSACTION = 4000
const STAGED_KINDS = [taskRecord, partRecord, replacementRecord, importRecord]

export interface ImportedFile {
  suite: string
  file: string
  format: string
  imported: number
  joined: number
  caveat: string | null
  /** The ref of the first file that was imported with it. */
  batch?: number
  digest?: string
  /** The refs of the traces that it takes out of the suite. */
  replaced?: number[]
}

/** Imports take turns, so that two can't each count the other's unfinished rows as duplicates. */
export async function awaitImportTurn(vault: Vault, reporter: Reporter): Promise<() => void> {
  for (;;) {
    const release = tryLock(vault.folder, 'import')
    if (release) return release
    reporter.progress({ label: 'Waiting for another import to finish', done: 0, total: 0 })
    await pause(100)
  }
}

/** Finishes or removes an import whose process was killed. A live import holds the lock and is left alone. */
export async function settleDeadImport(vault: Vault): Promise<void> {
  if (!vault.db.get('SELECT 1 FROM pending_imports')) return
  const release = tryLock(vault.folder, 'import')
  if (!release) return
  try {
    await settleImport(vault.db)
  } finally {
    release()
  }
}

export function beginImport(tx: WriteDb): number {
  return tx.run('INSERT INTO pending_imports (ref) VALUES (?)', nextImportRef(tx))
}

export function endImport(tx: WriteDb, ref: number): void {
  tx.run('DELETE FROM pending_imports WHERE ref = ?', ref)
}

/** After this the import can only be finished, not removed. A small file is linked and visible when this transaction commits. */
export function acceptImport(
  tx: WriteDb,
  ref: number,
  { replaced = [], digest, ...file }: ImportedFile,
): void {
  for (const trace of replaced) recordFor(tx, ref, replacementRecord, addReplacement(tx, trace, ref))
  tx.run(
    `INSERT INTO imports (ref, suite, file, format, imported, joined, caveat, batch, digest, created_at)
     VALUES (@ref, @suite, @file, @format, @imported, @joined, @caveat, @batch, @digest, @now)`,
    { batch: ref, ...file, digest: digest ?? null, ref, now: tx.now },
  )
  recordFor(tx, ref, importRecord, ref)
  tx.run('UPDATE pending_imports SET accepted = 1 WHERE ref = ?', ref)
  linkSome(tx, ref)
}

/** Takes the pending import, if there is one, to its end. The caller holds the import lock. */
export async function settleImport(db: Db, report?: Job['report']): Promise<void> {
  const total = countPending(db)
  for (;;) {
    const pending = db.get<{ ref: number; accepted: number }>('SELECT ref, accepted FROM pending_imports')
    if (!pending) return
    const label = pending.accepted ? 'Recording on the chain' : 'Removing the unfinished file'
    report?.({ label, done: total - countPending(db), total })
    db.write((tx) => (pending.accepted ? linkSome : removeSome)(tx, pending.ref))
    await letOthersWrite()
  }
}

function linkSome(tx: WriteDb, importRef: number): void {
  if (recordPending(tx, STAGED_KINDS, LINKS_PER_TRANSACTION) === LINKS_PER_TRANSACTION) return
  endImport(tx, importRef)
  // A replaced trace keeps its id, since it comes back if this import is withdrawn.
  tx.run(
    `UPDATE traces SET withdrawn_suite = suite, withdrawn_id = trace_id, suite = ''
     WHERE suite != '' AND ref IN (SELECT trace_ref FROM replacements WHERE import_ref = ?)`,
    importRef,
  )
  if (tx.value<number>('SELECT joined FROM imports WHERE ref = ?', importRef) === 0) return
  const joined = tx.all<{ ref: number }>(
    `SELECT DISTINCT t.ref FROM parts p JOIN traces t ON t.ref = p.trace_ref
     WHERE p.import_ref = @importRef AND t.import_ref != @importRef`,
    { importRef },
  )
  for (const { ref } of joined) refreshSummary(tx, ref)
}

/** Newest first, so that a trace goes before the task that it needs. */
function removeSome(tx: WriteDb, importRef: number): void {
  const links = takeNewestPending(tx, LINKS_PER_TRANSACTION)
  for (const { kind, subject } of links) {
    if (kind === partRecord.kind) removePart(tx, subject)
    else removeTaskVersion(tx, subject)
  }
  if (links.length === LINKS_PER_TRANSACTION) return
  deleteBlobsOfImport(tx, importRef)
  endImport(tx, importRef)
}

/** Deletes the part's trace too, if that has no other part. */
function removePart(tx: WriteDb, ref: number): void {
  const trace = tx.value<number>('DELETE FROM parts WHERE ref = ? RETURNING trace_ref', ref)
  tx.run(
    'DELETE FROM traces WHERE ref = @trace AND NOT EXISTS (SELECT 1 FROM parts WHERE trace_ref = @trace)',
    { trace },
  )
}

/** Deletes the task too, if that has no other version. */
function removeTaskVersion(tx: WriteDb, ref: number): void {
  const task = tx.value<number>('DELETE FROM task_versions WHERE ref = ? RETURNING task_ref', ref)
  tx.run(
    'DELETE FROM tasks WHERE ref = @task AND NOT EXISTS (SELECT 1 FROM task_versions WHERE task_ref = @task)',
    { task },
  )
}
