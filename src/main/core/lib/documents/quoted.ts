import * as strict from './loose.ts'

// As in loose.ts, but "12" reads as 12, since logs that passed through another tool often quote their numbers. The
// Inspect and SWE importers can't use these: files that they already read would get other digests.

function unquoted(value: unknown): unknown {
  return typeof value === 'string' && /^\d+(\.\d+)?(e[+-]?\d+)?$/i.test(value.trim()) ? Number(value) : value
}

export function amountOf(value: unknown): number | null {
  return strict.amountOf(unquoted(value))
}

export function countOf(value: unknown): number | null {
  return strict.countOf(unquoted(value))
}

export function fractionOf(value: unknown): number | null {
  return strict.fractionOf(unquoted(value))
}

/** `null` unless it is true or false, in quotes or not. */
export function flagOf(value: unknown): boolean | null {
  const text = strict.asText(value).toLowerCase()
  return text === 'true' || text === 'false' ? text === 'true' : null
}
