// The ISO 4217 currencies whose minor unit is not a hundredth.
const CODES_BY_DECIMALS = [
  [0, 'BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF'],
  [3, 'BHD IQD JOD KWD LYD OMR TND'],
  [4, 'CLF UYW'],
]
const decimalsOf = (currency) => CODES_BY_DECIMALS.find(([, codes]) => codes.includes(currency))?.[0] ?? 2

function format(units, decimals) {
  const digits = String(units).padStart(decimals + 1, '0')
  return decimals === 0 ? digits : `${digits.slice(0, -decimals)}.${digits.slice(-decimals)}`
}

export function apportion(amount, currency, weights) {
  const decimals = decimalsOf(currency)
  // The sign is set aside, so that a refund rounds exactly as its payment did.
  const [, sign, whole, fraction = ''] = amount.match(/^(-?)(\d+)(?:\.(\d+))?$/)
  if (fraction.length > decimals) throw new RangeError(`${currency} has ${decimals} decimals`)
  const units = BigInt(whole + fraction.padEnd(decimals, '0'))
  const total = weights.reduce((sum, weight) => sum + BigInt(weight), 0n)
  const shares = weights.map((weight) => ({
    units: (units * BigInt(weight)) / total,
    remainder: (units * BigInt(weight)) % total,
  }))

  const spare = shares.reduce((left, share) => left - share.units, units)
  const byRemainder = shares.toSorted((a, b) => Number(b.remainder - a.remainder))
  for (const share of byRemainder.slice(0, Number(spare))) share.units += 1n

  return shares.map((share) => (share.units === 0n ? '' : sign) + format(share.units, decimals))
}
