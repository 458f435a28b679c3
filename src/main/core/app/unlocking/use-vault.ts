import { settleDeadImport } from '#core/benchmark/imports/staging.ts'
import { fillTraits } from '#core/benchmark/traces/fill-traits.ts'
import { latestEvent } from '#core/storage/chain/events.ts'
import type { Vault } from '#core/storage/database/database.ts'
import type { Context } from '#core/storage/features/context.ts'
import { idleMinutesOf } from '#core/storage/features/unlocked-vault.ts'
import { readKeys } from '#core/storage/vault/key-file.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { syncServiceOf } from '#core/storage/vault/sync-service.ts'
import type { OpenVault } from '#shared/api/vault.ts'
import { rememberVault } from './recent.ts'

/** Makes a vault that was just opened the unlocked one, and finishes whatever a killed process left half done. */
export async function useVault({ unlocked, ports }: Context, vault: Vault): Promise<OpenVault> {
  await unlocked.begin(vault)
  fillTraits(vault.db)
  await settleDeadImport(vault)
  if (ports.window) rememberVault(ports.window.settingsFolder, vault.folder)
  return describeVault(vault)
}

/** Read once, so that a window whose drive has gone can still say which vault it shows. */
const places = new WeakMap<Vault, Pick<OpenVault, 'protected' | 'syncedBy'>>()

export function describeVault(vault: Vault): OpenVault {
  const { folder, db } = vault
  const place = places.get(vault) ?? {
    protected: readKeys(folder).kind === 'wrapped',
    syncedBy: syncServiceOf(folder),
  }
  places.set(vault, place)
  const { name, fingerprint } = readOwner(db)
  return {
    vault: folder,
    owner: name,
    fingerprint,
    idleMinutes: idleMinutesOf(db),
    ...(latestEvent(db, 'recovery-key')?.confirmed === false && { lacksRecoveryKey: true }),
    ...place,
  }
}
