import { timingSafeEqual } from 'node:crypto'
import { digest } from './signature.js'

const TOLERANCE_SECONDS = 300

function same(given, expected) {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)]
  return a.length === b.length && timingSafeEqual(a, b)
}

/** The helper that customers run on their side. It answers true or false, whatever the header holds. */
export function verify({ header = '', body, secret, now }) {
  const fields = header.split(',').map((field) => field.split('='))
  const time = fields.find(([name]) => name === 't')?.[1]
  if (!(Math.abs(now - Number(time)) <= TOLERANCE_SECONDS)) return false
  const expected = digest(secret, time, body)
  return fields.some(([name, value = '']) => name === 'v1' && same(value, expected))
}
