import { isRecord } from '#shared/model/json.ts'

// Other tools' optional fields come and go between versions. One of the wrong type reads as unknown.

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {}
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : []
}

export function textOf(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null
}

/** An id, which tools write as text or as a number. */
export function idOf(value: unknown): string | null {
  return typeof value === 'number' ? String(value) : textOf(value)
}

export function amountOf(value: unknown): number | null {
  return typeof value === 'number' && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : null
}

export function countOf(value: unknown): number | null {
  return Number.isSafeInteger(value) ? amountOf(value) : null
}

/** A number from 0 to 1, or a boolean as one. */
export function fractionOf(value: unknown): number | null {
  const number = typeof value === 'boolean' ? Number(value) : amountOf(value)
  return number !== null && number <= 1 ? number : null
}

/** Text as it is, and anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string'
    ? value
    : value === null || value === undefined
      ? ''
      : (JSON.stringify(value) ?? '')
}

export function millisecondsBetween(start: unknown, end: unknown): number | null {
  return amountOf(Date.parse(isoTimeOf(end) ?? '') - Date.parse(isoTimeOf(start) ?? ''))
}

export function dig(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((current, key) => recordOf(current)[key], value)
}

/** `null` unless at least one of the values is known. */
export function sumKnown(values: (number | null)[]): number | null {
  return values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null)
}

/** A time without a zone is taken as UTC, so that it reads the same on every machine. */
export function isoTimeOf(value: unknown): string | null {
  const text = textOf(value)
  const time = new Date(text && !/(Z|[+-]\d\d:?\d\d)$/.test(text) ? `${text}Z` : (text ?? Number.NaN))
  return Number.isNaN(time.getTime()) ? null : time.toISOString()
}
