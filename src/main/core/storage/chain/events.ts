import type { ReadDb, WriteDb } from '../database/database.ts'
import { type Head, type RecordKind, record } from './record.ts'

/** Changes to the vault that have no table of their own. */
export interface VaultEvents {
  'vault-created': { id: string }
  'passphrase-changed': { by: 'passphrase' | 'recovery-key' }
  /** Unconfirmed from when a window shows a key until its owner says that they have kept it. */
  'recovery-key': { confirmed: boolean }
  configured: { idleMinutes: number }
  offline: { offline: boolean }
  'backed-up': { out: string; createdAt: string }
  restored: { backedUpAt: string; lacksRowsOf?: string[] }
  checkpoint: { root: string; tasks: number }
}

export const eventRecord: RecordKind = {
  kind: 'event',
  table: 'events',
  select: 'SELECT 0 AS chain, name, detail FROM events WHERE ref = ?',
  describe: (row) => `the event "${row.name}"`,
}

export function recordEvent<Name extends keyof VaultEvents>(
  tx: WriteDb,
  name: Name,
  detail: VaultEvents[Name],
): Head {
  return record(
    tx,
    eventRecord,
    tx.run('INSERT INTO events (name, detail) VALUES (?, ?)', name, JSON.stringify(detail)),
  )
}

export function latestEvent<Name extends keyof VaultEvents>(
  db: ReadDb,
  name: Name,
): VaultEvents[Name] | undefined {
  const row = db.get<{ detail: string }>(
    'SELECT detail FROM events WHERE name = ? ORDER BY ref DESC LIMIT 1',
    name,
  )
  return row && JSON.parse(row.detail)
}
