import type { Interval } from '../model/leaderboard.ts'

/** Stands for a value that nobody measured, so that it never reads as zero. */
export const UNKNOWN = '–'

export function showCount(value: number | null): string {
  return value === null ? UNKNOWN : String(value).replace(/\B(?=(\d{3})+$)/g, ',')
}

export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${showCount(count)} ${count === 1 ? singular : plural}`
}

/** Without the noise that the order of a sum leaves, so that equal scores compare and print as equal. */
export function settled(value: number): number {
  return Number(value.toFixed(9))
}

export function showScore(value: number | null): string {
  return value === null ? UNKNOWN : settled(value).toFixed(1)
}

export function showRate(value: number | null): string {
  return value === null ? UNKNOWN : `${showScore(value)}%`
}

export function showInterval(interval: Interval | null): string {
  return interval === null ? UNKNOWN : `${interval[0].toFixed(1)} to ${interval[1].toFixed(1)}`
}

export function showP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`
}

export function showCost(usd: number | null): string {
  if (usd === null) return UNKNOWN
  if (usd > 0 && usd < 0.0001) return '<$0.0001'
  return `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`
}

export function showDuration(ms: number | null): string {
  if (ms === null) return UNKNOWN
  if (ms < 1000) return `${Math.round(ms)} ms`
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${(ms / 60_000).toFixed(1)} min`
}

export function showTime(iso: string | null): string {
  return iso === null ? UNKNOWN : `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length = 80): string {
  const line = text
    .slice(0, length * 8)
    .replace(/\s+/g, ' ')
    .trim()
  return line.length > length ? `${line.slice(0, length - 1).toWellFormed()}…` : line
}

export function sentences(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' ')
}

/** Not `Intl.ListFormat`, whose commas depend on the browser. */
export function inWords(items: string[], last: 'and' | 'or' = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${last} ${items.at(-1)}` : items.join('')
}

const NAMES_LISTED = 8

export function listed(ids: string[]): string {
  const rest = ids.length - NAMES_LISTED
  return `${ids.slice(0, NAMES_LISTED).join(', ')}${rest > 0 ? ` and ${showCount(rest)} more` : ''}`
}
