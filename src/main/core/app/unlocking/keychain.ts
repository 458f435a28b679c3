import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { Vault } from '#core/storage/database/database.ts'
import type { Keychain, Ports } from '#core/storage/features/ports.ts'
import { unlockVault } from '#core/storage/vault/vault.ts'
import { HoldfastError } from '#shared/api/result.ts'

// The keychain holds the passphrase and not the vault's key, so changing the passphrase also ends what was remembered.

export async function keychainStatus(
  ports: Ports,
  vault: string,
): Promise<{ usable: boolean; remembered: boolean }> {
  const file = fileFor(ports, vault)
  const usable = file !== null && (await ports.window?.keychain?.obstacle()) === null
  return { usable, remembered: usable && existsSync(file) }
}

export async function unlockAndRemember(ports: Ports, vault: string, passphrase: string): Promise<Vault> {
  const { keychain, file } = await usableKeychain(ports, vault)
  const sealed = await keychain.seal(passphrase)
  const unlocked = await unlockVault(vault, passphrase, ports.clock)
  try {
    mkdirSync(join(file, '..'), { recursive: true })
    writeFileAtomically(file, sealed, 0o600)
    return unlocked
  } catch (error) {
    unlocked.db.close()
    throw error
  }
}

export async function unlockAsRemembered(ports: Ports, vault: string): Promise<Vault> {
  const { keychain, file } = await usableKeychain(ports, vault)
  const passphrase = await keychain.open(readFileSync(file)).catch(() => {
    throw new HoldfastError('blocked', "The system's keychain did not give the passphrase. Type it instead.")
  })
  return unlockVault(vault, passphrase, ports.clock).catch((error: unknown) => {
    if (!(error instanceof HoldfastError && error.code === 'wrong-passphrase')) throw error
    forgetPassphrase(ports, vault)
    throw new HoldfastError(
      'wrong-passphrase',
      'The passphrase has changed since it was remembered. Type the new one.',
    )
  })
}

export function forgetPassphrase(ports: Ports, vault: string): void {
  const file = fileFor(ports, vault)
  if (file) rmSync(file, { force: true })
}

async function usableKeychain(ports: Ports, vault: string): Promise<{ keychain: Keychain; file: string }> {
  const keychain = ports.window?.keychain
  const file = fileFor(ports, vault)
  if (!keychain || !file) throw new HoldfastError('bad-input', 'Only the desktop app can use the keychain.')
  const obstacle = await keychain.obstacle()
  if (obstacle) throw new HoldfastError('blocked', obstacle)
  return { keychain, file }
}

function fileFor({ window }: Ports, vault: string): string | null {
  return window?.keychain ? join(window.settingsFolder, 'remembered', sha256(vault)) : null
}
