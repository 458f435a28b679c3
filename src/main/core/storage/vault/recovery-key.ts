import { randomInt } from 'node:crypto'

// Crockford's base 32 leaves out the letters that people misread on paper.
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ'

/** 160 random bits, in eight groups of four characters. */
export function newRecoveryKey(): string {
  const group = (): string => Array.from({ length: 4 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')
  return Array.from({ length: 8 }, group).join('-')
}

/** The key as it was issued, however it was typed back. */
export function recoverySecret(typed: string): string {
  return typed
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1')
}
