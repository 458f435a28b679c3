import { dig, listOf, textOf } from '#core/lib/documents/loose.ts'
import type { Fields } from './adapter.ts'

const FIRST_DELAY_MS = 500
const LONGEST_DELAY_MS = 30_000
/** A longer wait would look like a hung run, so the user is told instead. */
export const LONGEST_HINT_MS = 10 * 60_000

/** The wait after a failed attempt, counted from 1. Jitter keeps calls that failed together from returning together. */
export function delayAfter(attempt: number, hintMs: number | null, random: number): number {
  if (hintMs !== null) return Math.ceil(hintMs + random * Math.min(hintMs / 4, 1000))
  return Math.round(Math.min(FIRST_DELAY_MS * 2 ** (attempt - 1), LONGEST_DELAY_MS) * (1 - random / 2))
}

/** How long the server asked for. Zero or a past date is no hint, or it would mean retrying flat out. */
export function retryHint(headers: Record<string, string>, error: Fields, now: number): number | null {
  const after = headers['retry-after'] ?? ''
  const inBody = listOf(error.details).find((entry) => textOf(dig(entry, '@type'))?.endsWith('RetryInfo'))
  const serverNow = Date.parse(headers.date ?? '') || now
  const hints = [
    Number(headers['retry-after-ms']),
    Number.isNaN(Number(after)) ? Date.parse(after) - serverNow : Number(after) * 1000,
    Number.parseFloat(textOf(dig(inBody, 'retryDelay')) ?? '') * 1000,
  ]
  return hints.find((hint) => Number.isFinite(hint) && hint > 0) ?? null
}
