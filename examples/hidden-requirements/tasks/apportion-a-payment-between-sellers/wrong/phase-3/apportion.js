// The ISO 4217 currencies whose minor unit is not a hundredth.
const CODES_BY_DECIMALS = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
]
const decimalsOf = (currency) => CODES_BY_DECIMALS.find(([, codes]) => codes.includes(currency))?.[0] ?? 2

export function apportion(amount, currency, weights) {
  const decimals = decimalsOf(currency)
  const units = Math.round(Number(amount) * 10 ** decimals)
  const total = weights.reduce((sum, weight) => sum + weight, 0)
  const shares = weights.map((weight) => ({
    units: Math.floor((units * weight) / total),
    remainder: (units * weight) % total,
  }))

  const spare = shares.reduce((left, share) => left - share.units, units)
  const byRemainder = shares.toSorted((a, b) => b.remainder - a.remainder)
  for (const share of byRemainder.slice(0, spare)) share.units += 1

  return shares.map((share) => (share.units / 10 ** decimals).toFixed(decimals))
}
