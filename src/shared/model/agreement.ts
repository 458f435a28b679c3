import type { Mark, Outcome } from './grade.ts'
import type { Interval } from './leaderboard.ts'

// A coefficient that is undefined, or a rate of nothing, is `null`. Rates run from 0 to 100.

export interface ReviewerPair {
  a: string
  b: string
  /** The traces that both graded. */
  items: number
  raw: number
  kappa: number | null
  /** Rows are `a`'s outcomes and columns `b`'s, both in the order of `OUTCOMES`. */
  confusion: number[][]
}

export interface Agreement {
  /** The traces with two or more grades. */
  items: number
  /** Of all the pairs of grades on one trace, the share with the same outcome. */
  raw: number | null
  alpha: { nominal: number | null; ordinal: number | null }
  /** Only pairs who share a trace. */
  pairs: ReviewerPair[]
  reviewers: { name: string; grades: number; blind: number; unsigned: number }[]
  disputes: { open: number; decided: number }
}

export interface Dispute {
  traceId: string
  task: string
  grades: { reviewer: string; outcome: Outcome }[]
  /** The ledger's rows that reviewers marked differently, and that no final grade has marked. */
  checks: number
  final: { outcome: Outcome; decidedBy: string; decidedAt: string } | null
}

/** The checks that reviewers marked differently. */
export function contestedChecks(marks: Mark[]): string[] {
  return [...Map.groupBy(marks, (mark) => mark.check)].flatMap(([check, each]) =>
    new Set(each.map((mark) => mark.met)).size > 1 ? check : [],
  )
}

export function isOpen({ final, checks }: Dispute): boolean {
  return final === null || checks > 0
}

export interface JudgeError {
  traceId: string
  task: string
  /** A holdout's check goes by its number, since its name can give the answer away. */
  check: string
  judgeSaidMet: boolean
  /** What the judge was held against. */
  basis: 'mark' | 'outcome'
  reviewers: string[]
}

export interface Calibration {
  judge: string
  /** The judge's verdicts, one for each row of a ledger, that reviewers also decided. */
  items: number
  /** Of those, the ones graded in a random sample. Only these speak for the suite as a whole. */
  sampled: number
  /** Verdicts on graded traces where reviewers are split, or another check could explain their outcome. */
  leftOut: number
  raw: number | null
  interval: Interval | null
  kappa: number | null
  /** Rows are the reviewers' met and not met, columns the judge's. */
  confusion: number[][]
  errors: JudgeError[]
}
