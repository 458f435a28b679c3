import { createHmac, timingSafeEqual } from 'node:crypto'

const WINDOW_SECONDS = 300

function same(left, right) {
  const [a, b] = [Buffer.from(left), Buffer.from(right)]
  return a.length === b.length && timingSafeEqual(a, b)
}

function valuesOf(header, name) {
  const fields = (header ?? '').split(',')
  return fields.filter((field) => field.startsWith(`${name}=`)).map((field) => field.slice(name.length + 1))
}

export function createVerifier({ secret, now }) {
  // When each accepted call was sent, by its true signature, which no respelling of the header can change.
  const accepted = new Map()
  const isStale = (time) => Math.abs(now() - time) > WINDOW_SECONDS

  return function verify(header, body) {
    const [time = ''] = valuesOf(header, 't')
    const signatures = valuesOf(header, 'sig')
    if (!/^\d+$/.test(time) || signatures.length === 0) return 'malformed'

    const expected = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')
    if (!signatures.some((signature) => same(signature, expected))) return 'forged'
    if (isStale(Number(time))) return 'stale'
    if (accepted.has(expected)) return 'replayed'

    for (const [signature, sent] of accepted) if (isStale(sent)) accepted.delete(signature)
    accepted.set(expected, Number(time))
    return 'ok'
  }
}
