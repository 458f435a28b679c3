const DIGITS = 40

/** A fingerprint as eight groups of five digits, to say aloud: OpenSSH's form depends on each letter's case. */
export function spokenFingerprint(fingerprint: string): string {
  const hash = [...atob(fingerprint.replace(/^SHA256:/, ''))].reduce(
    (number, byte) => number * 256n + BigInt(byte.charCodeAt(0)),
    0n,
  )
  return String(hash % 10n ** BigInt(DIGITS))
    .padStart(DIGITS, '0')
    .replace(/\d{5}(?!$)/g, '$& ')
}

/** Takes either form, however it was grouped, and OpenSSH's without its prefix. */
export function isFingerprint(fingerprint: string, typed: string): boolean {
  const digits = (text: string): string => text.replace(/[\s,.-]/g, '')
  return (
    fingerprint === `SHA256:${typed.replace(/\s/g, '').replace(/^SHA256:|=+$/gi, '')}` ||
    digits(spokenFingerprint(fingerprint)) === digits(typed)
  )
}
