// Behaves as the code did before the fix: each share is rounded by itself.
export function splitCents(cents, parts) {
  let whole = 0
  for (const part of parts) whole += part
  if (cents % 1 !== 0) throw new TypeError('The total must be in whole cents')
  if (!(whole > 0)) throw new RangeError('Someone must have a share')
  return parts.map((part) => Math.round((cents * part) / whole))
}
