/** Divides a whole number of cents in proportion to `weights`. */
export function splitCents(total, weights) {
  if (!Number.isInteger(total)) throw new TypeError('The total must be in whole cents')
  const sum = weights.reduce((a, b) => a + b, 0)
  if (sum <= 0) throw new RangeError('Someone must have a share')
  const shares = weights.map((weight) => Math.floor((total * weight) / sum))
  const spare = total - shares.reduce((a, b) => a + b, 0)
  return shares.map((share, index) => (index < spare ? share + 1 : share))
}
