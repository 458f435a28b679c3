import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'

/** Never guesses: UTF-8, or UTF-16 where a byte-order mark says so. For keys, passphrases, patches and our own files. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes)
}
