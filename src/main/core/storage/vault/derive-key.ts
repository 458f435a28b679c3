import { scrypt } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { KEY_FILE } from './files.ts'

export const SCRYPT = { N: 2 ** 17, r: 8, p: 1 } as const

let ahead: { secret: string; salt: Buffer; key: Promise<Buffer> } | undefined

export function deriveKey(secret: string, salt: Buffer): Promise<Buffer> {
  const begun = ahead
  ahead = undefined
  if (begun?.secret === secret && begun.salt.equals(salt)) return begun.key
  return new Promise((resolve, reject) => {
    // Keyboards differ in whether "é" is one code point or two.
    scrypt(secret.normalize('NFKC'), salt, 32, { ...SCRYPT, maxmem: 256 * 2 ** 20 }, (error, key) =>
      error ? reject(error) : resolve(key),
    )
  })
}

/** Starts on the key that unlocking this vault will ask for, so that code can be loaded meanwhile. */
export function deriveAhead(folder: string, secret: string): void {
  try {
    const salt = Buffer.from(
      JSON.parse(readFileSync(join(folder, KEY_FILE), 'utf8')).keys.passphrase.salt,
      'base64',
    )
    ahead = { secret, salt, key: deriveKey(secret, salt) }
    ahead.key.catch(() => {})
  } catch {
    // Unlocking says what is wrong with the vault.
  }
}
