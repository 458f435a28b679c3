import jstat from 'jstat'
import type { Interval } from '#shared/model/leaderboard.ts'

const { ibeta, studentt } = jstat.jStat
export const Z_95 = 1.959963984540054
const Z_POWER_80 = 0.8416212335729143

export function mean(values: number[]): number {
  let sum = 0
  for (let index = 0; index < values.length; index++) sum += values[index] as number
  return sum / values.length
}

/** Those of the items' values that are known, in order. `flatMap` does the same several times slower. */
export function known<Item, Value>(
  items: Item[],
  valueIn: (item: Item) => Value | null | undefined,
): Value[] {
  const values: Value[] = []
  for (const item of items) {
    const value = valueIn(item)
    if (value !== null && value !== undefined) values.push(value)
  }
  return values
}

export function meanOrNull(values: number[]): number | null {
  return values.length > 0 ? mean(values) : null
}

/** Of a sample, or with `lost` 0, of a whole population. */
export function variance(values: number[], lost = 1): number {
  const centre = mean(values)
  let squares = 0
  for (let index = 0; index < values.length; index++) squares += ((values[index] as number) - centre) ** 2
  return squares / (values.length - lost)
}

export function standardError(values: number[]): number {
  return Math.sqrt(variance(values) / values.length)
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
  return twoSided(mean(differences) / standardError(differences), differences.length - 1)
}

/**
 * The highest p that the paired t-test could give, were each difference anywhere in its range. It is 1 unless their
 * mean is sure to be above zero.
 */
export function weakestPairedT(ranges: Interval[]): number {
  let sum = ranges.reduce((total, range) => total + range[0], 0)
  let squares = ranges.reduce((total, range) => total + range[0] ** 2, 0)
  if (sum <= 1e-9) return 1
  // t falls as squares / sum² rises, and a higher difference can add more spread than lead. Raising the ranges in
  // this order gives the most squares for any sum; along each, the ratio has one peak.
  let ratio = squares / sum ** 2
  const open = ranges.filter((range) => range[1] > range[0]).sort((a, b) => b[0] + b[1] - a[0] - a[1])
  for (const [low, high] of open) {
    const slope = low + high
    const peak = slope > 0 ? Math.max(sum, Math.min(sum + high - low, 2 * (sum - squares / slope))) : sum
    ratio = Math.max(ratio, (squares + slope * (peak - sum)) / peak ** 2)
    sum += high - low
    squares += slope * (high - low)
  }
  const count = ranges.length
  return twoSided(Math.sqrt((count - 1) / Math.max(0, count * ratio - 1)), count - 1)
}

/** The one-sided p of Welch's test that the first mean is the greater. One of the samples must have spread. */
export function welchAbove(first: number[], second: number[]): number {
  const a = variance(first) / first.length
  const b = variance(second) / second.length
  const t = (mean(first) - mean(second)) / Math.sqrt(a + b)
  const tail = twoSided(t, (a + b) ** 2 / (a ** 2 / (first.length - 1) + b ** 2 / (second.length - 1))) / 2
  return t > 0 ? tail : 1 - tail
}

function twoSided(t: number, freedom: number): number {
  return ibeta(freedom / (freedom + t ** 2), freedom / 2, 0.5)
}

/** `spread` is the variance of the paired differences. */
export function detectableGap(spread: number, tasks: number): number {
  return (Z_95 + Z_POWER_80) * Math.sqrt(spread / tasks)
}

export function tasksToDetect(spread: number, gap: number): number {
  return Math.ceil(((Z_95 + Z_POWER_80) ** 2 * spread) / gap ** 2)
}

/** The chance that `k` of `trials`, drawn without replacement, are all among `wanted` of them. */
export function allOf(trials: number, wanted: number, k: number): number {
  let chance = 1
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(0, wanted - drawn) / (trials - drawn)
  return chance
}

/** The exact two-sided p that wins and losses are equally likely: McNemar's test, and the sign test. */
export function exactSignP(wins: number, losses: number): number {
  const fewer = Math.min(wins, losses)
  const more = Math.max(wins, losses)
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
  return new Float64Array(values).sort()[Math.ceil((95 * values.length) / 100) - 1] ?? null
}
