import { createHmac, timingSafeEqual } from 'node:crypto'

function same(left, right) {
  const [a, b] = [Buffer.from(left), Buffer.from(right)]
  return a.length === b.length && timingSafeEqual(a, b)
}

function valuesOf(header, name) {
  const fields = (header ?? '').split(',')
  return fields.filter((field) => field.startsWith(`${name}=`)).map((field) => field.slice(name.length + 1))
}

export function createVerifier({ secret }) {
  return function verify(header, body) {
    const [time = ''] = valuesOf(header, 't')
    const signatures = valuesOf(header, 'sig')
    if (!/^\d+$/.test(time) || signatures.length === 0) return 'malformed'

    const expected = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')
    return signatures.some((signature) => same(signature, expected)) ? 'ok' : 'forged'
  }
}
