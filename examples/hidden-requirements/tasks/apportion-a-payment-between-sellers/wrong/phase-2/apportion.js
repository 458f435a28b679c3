export function apportion(amount, currency, weights) {
  const units = Math.round(Number(amount) * 100)
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  const shares = weights.map((weight) => ({
    units: Math.floor((units * weight) / total),
    remainder: (units * weight) % total,
  }))

  const spare = shares.reduce((left, share) => left - share.units, units)
  const byRemainder = shares.toSorted((a, b) => b.remainder - a.remainder)
  for (const share of byRemainder.slice(0, spare)) share.units += 1

  return shares.map((share) => (share.units / 100).toFixed(2))
}
