const BASE_CENTS = { standard: 495, express: 1295 }
const FREE_FROM_CENTS = 6000
const HEAVY_OVER_GRAMS = 20_000
const HEAVY_CENTS = 800

export function quote({ subtotalCents, grams, service = 'standard' }) {
  if (!Object.hasOwn(BASE_CENTS, service)) throw new RangeError(`Unknown service: ${service}`)
  const free = service === 'standard' && subtotalCents >= FREE_FROM_CENTS
  const surcharge = grams > HEAVY_OVER_GRAMS ? HEAVY_CENTS : 0
  return { service, cents: (free ? 0 : BASE_CENTS[service]) + surcharge }
}
