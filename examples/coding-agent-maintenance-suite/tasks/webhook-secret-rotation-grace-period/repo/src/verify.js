import { timingSafeEqual } from 'node:crypto'
import { digest } from './signature.js'

const TOLERANCE_SECONDS = 300

function same(given, expected) {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)]
  return a.length === b.length && timingSafeEqual(a, b)
}

/** The helper that customers run on their side. It answers true or false, whatever the header holds. */
export function verify({ header = '', body, secret, now }) {
  const fields = Object.fromEntries(header.split(',').map((field) => field.split('=')))
  if (!(Math.abs(now - Number(fields.t)) <= TOLERANCE_SECONDS)) return false
  return same(fields.v1 ?? '', digest(secret, fields.t, body))
}
