import { counted, showCount } from '#shared/text/display.ts'

/** How a brief prints amounts of tasks, traces and people: exactly, or in bands. */
export interface Volumes {
  number(count: number): string
  of: typeof counted
}

const EDGES = [1, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 50_000, 100_000]

export function band(count: number): string {
  if (count === 0) return '0'
  const low = EDGES.findLast((edge) => edge <= count) ?? 1
  const next = EDGES.find((edge) => edge > count)
  return next === undefined ? `${showCount(low)} or more` : `${showCount(low)}–${showCount(next - 1)}`
}

export const EXACT: Volumes = { number: showCount, of: counted }
export const BANDED: Volumes = {
  number: band,
  of: (count, noun, plural = `${noun}s`) => `${band(count)} ${plural}`,
}
