import { z } from 'zod'
import { job, label, path, takes } from './method.ts'
import { type CheckReport, passphrase } from './vault.ts'

export interface Backup {
  out: string
  createdAt: string
  bytes: number
  chainHead: string
  /** False for a demo vault's, whose key lies beside it. */
  protected: boolean
  /** Only where the vault is damaged, so that this is a rescue: the tables that lost rows. */
  lacksRowsOf?: string[]
}

export interface Restored {
  vault: string
  backedUpAt: string
  /** Of a backup that was rescued from a damaged vault: the tables that lost rows. */
  lacksRowsOf?: string[]
  syncedBy: string | null
  check: CheckReport
}

export interface Erasure {
  erasedAt: string
  reason: string
}

export interface Erased {
  erased: number
  /** False where the vault was too large to rebuild in memory, so that what was deleted was only zeroed in place. */
  rebuilt: boolean
  /** The automatic backups, which held the content too. */
  backupsRemoved: string[]
  /** The reviewers and the imported files that still have it. */
  sentTo: string[]
  sourceFiles: string[]
}

export const upkeepMethods = {
  /** Writes a dated folder inside `out`. */
  'vault.backUp': takes({ out: path, job }).returns<Backup>(),
  'vault.backups': takes({}).returns<{
    last: Pick<Backup, 'out' | 'createdAt'> | null
    automatic: string[]
  }>(),
  'vault.peekBackup': takes({ backup: path }).returns<Pick<Backup, 'createdAt' | 'protected'>>(),
  /** Needs no open vault. With `recoveryKey`, `passphrase` is the restored vault's new one. */
  'vault.restore': takes({
    backup: path,
    vault: path,
    passphrase: passphrase.default(''),
    recoveryKey: z.string().max(200).optional(),
    job,
  }).returns<Restored>(),
  'traces.erase': takes({
    traceIds: z.array(label).min(1).max(10_000),
    reason: label,
    job,
  }).returns<Erased>(),
  'traces.erasure': takes({ traceId: label }).returns<Erasure | null>(),
}
