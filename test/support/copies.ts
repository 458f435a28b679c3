import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { writeKeys } from '#core/storage/vault/key-file.ts'
import { keyFromPassphrase } from '#core/storage/vault/vault.ts'
import { ROOT } from './paths.ts'
import { scratch } from './scratch.ts'

/** A copy of a released vault that asks for no passphrase, and has not yet been migrated. */
export async function releasedVault(name: string) {
  const folder = copyOf(join(ROOT, 'test/released', name, 'vault'))
  const key = await keyFromPassphrase(folder, 'released sample')
  writeKeys(folder, { kind: 'demo', key: key.toString('base64') })
  return folder
}

/** A copy of a vault that nothing has open. */
export function copyOf(folder: string) {
  const copy = join(scratch(), 'vault')
  cpSync(folder, copy, { recursive: true })
  return copy
}
