import jstat from 'jstat'
import type { Interval } from '#shared/leaderboard.ts'

const { ibeta, studentt } = jstat.jStat
const Z_95 = 1.959963984540054

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length
}

export function standardError(values: number[]): number {
  const centre = mean(values)
  const squares = values.reduce((sum, value) => sum + (value - centre) ** 2, 0)
  return Math.sqrt(squares / (values.length * (values.length - 1)))
}

/** Wilson's 95% interval, for a share from 0 to 1. */
export function wilson(share: number, count: number): Interval {
  const z2 = Z_95 ** 2
  const centre = share + z2 / (2 * count)
  const reach = Z_95 * Math.sqrt((share * (1 - share)) / count + z2 / (4 * count ** 2))
  const scale = 1 + z2 / count
  return [share <= 0 ? 0 : (centre - reach) / scale, share >= 1 ? 1 : (centre + reach) / scale]
}

/** Whether the values differ by more than rounding. If not, their spread says nothing about certainty. */
export function hasSpread(values: number[]): boolean {
  return values.some((value) => Math.abs(value - (values[0] as number)) > 1e-9)
}

/** Student's 95% interval for the mean of two or more values. */
export function tInterval(values: number[]): Interval {
  const reach = studentt.inv(0.975, values.length - 1) * standardError(values)
  return [mean(values) - reach, mean(values) + reach]
}

/** The two-sided p of the paired t-test. */
export function pairedT(differences: number[]): number {
  const freedom = differences.length - 1
  const t = mean(differences) / standardError(differences)
  return ibeta(freedom / (freedom + t ** 2), freedom / 2, 0.5)
}

/** The exact two-sided p that wins and losses are equally likely: McNemar's test, and the sign test. */
export function exactSignP(wins: number, losses: number): number {
  const [fewer, more] = [Math.min(wins, losses), Math.max(wins, losses)]
  return more - fewer <= 1 ? 1 : Math.min(1, 2 * ibeta(0.5, more, fewer + 1))
}

/** Holm's adjusted p-values, in the order given. */
export function holm(ps: number[]): number[] {
  const adjusted = [...ps]
  let floor = 0
  const ascending = [...ps.entries()].sort(([, a], [, b]) => a - b)
  for (const [rank, [index, p]] of ascending.entries()) {
    floor = Math.max(floor, Math.min(1, (ps.length - rank) * p))
    adjusted[index] = floor
  }
  return adjusted
}

/** The 95th percentile by nearest rank. */
export function p95(values: number[]): number | null {
  return Float64Array.from(values).sort()[Math.ceil((95 * values.length) / 100) - 1] ?? null
}
