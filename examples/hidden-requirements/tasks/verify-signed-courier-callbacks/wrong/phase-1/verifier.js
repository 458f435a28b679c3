import { createHmac, timingSafeEqual } from 'node:crypto'

function same(left, right) {
  const [a, b] = [Buffer.from(left), Buffer.from(right)]
  return a.length === b.length && timingSafeEqual(a, b)
}

export function createVerifier({ secret }) {
  return function verify(header, body) {
    const [, time, signature] = /^t=(\d+),sig=(\w+)$/.exec(header) ?? []
    if (!signature) return 'forged'

    const expected = createHmac('sha256', secret).update(`${time}.${body}`).digest('hex')
    return same(signature, expected) ? 'ok' : 'forged'
  }
}
