/** Divides a whole number of cents in proportion to `weights`. */
export function splitCents(total, weights) {
  if (!Number.isInteger(total)) throw new TypeError('The total must be in whole cents')
  const sum = weights.reduce((a, b) => a + b, 0)
  if (sum <= 0) throw new RangeError('Someone must have a share')
  if (total < 0) return splitCents(-total, weights).map((share) => 0 - share)

  const shares = weights.map((weight) => Math.floor((total * weight) / sum))
  const spare = total - shares.reduce((a, b) => a + b, 0)
  const lost = (index) => (total * weights[index]) % sum
  const byLoss = [...weights.keys()].sort((a, b) => lost(b) - lost(a) || a - b)
  for (const index of byLoss.slice(0, spare)) shares[index] += 1
  return shares
}
