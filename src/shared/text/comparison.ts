import { OUTCOMES } from '../model/grade.ts'
import type { Leaderboard, Power, Standing } from '../model/leaderboard.ts'
import { rankKind } from '../model/leaderboard.ts'
import {
  counted,
  sentences,
  showCost,
  showCount,
  showDuration,
  showInterval,
  showP,
  showRate,
  showScore,
  UNKNOWN,
} from './display.ts'

// The words for a leaderboard's figures, which the window, the command line and the brief share.

export type Column = [heading: string, cell: (standing: Standing, hidesSamples?: boolean) => string]

const listed = (values: string[]): string => values.join(', ') || UNKNOWN
const outOf = (figure: string, samples: number, hidesSamples = false): string =>
  samples > 0 ? `${figure}${hidesSamples ? '' : ` (n=${showCount(samples)})`}` : UNKNOWN

export const IDENTITY_COLUMNS: Column[] = [
  ['Class', ({ classes }) => listed(classes)],
  ['Provider', ({ providers }) => listed(providers)],
  ['Version', ({ versions }) => listed(versions)],
]

export const REVIEWS_COLUMN: Column = ['Reviews', showOutcomes]

export const RELIABILITY_COLUMNS: Column[] = [
  ['Coverage', ({ coverage }) => showRate(coverage)],
  ['Passes once in k', (standing) => showAtK(standing, 'any')],
  ['Passes all k', (standing) => showAtK(standing, 'all')],
  ['Recovery', ({ recovery, recoverySamples }, hides) => outOf(showRate(recovery), recoverySamples, hides)],
  ['Reviewed', (standing) => showRate(reviewedShare(standing))],
  REVIEWS_COLUMN,
  ['Unreviewed score', ({ automatic }) => showScore(automatic.score)],
]

export function reviewedShare({ reviewed, traces }: Standing): number | null {
  return traces > 0 ? (100 * reviewed) / traces : null
}

export const COST_COLUMNS: Column[] = [
  ['Cost index', ({ costIndex }) => (costIndex === null ? UNKNOWN : costIndex.toFixed(0))],
  ['Cost of a pass', ({ costPerPassUsd }) => showCost(costPerPassUsd)],
  [
    'P95 time',
    ({ p95LatencyMs, latencySamples }, hides) => outOf(showDuration(p95LatencyMs), latencySamples, hides),
  ],
]

export const COLUMNS_EXPLAINED =
  '"Passes once in k" (pass@k) is the chance that any of k tries passes, and "Passes all k" (pass^k) that all do. Recovery is the share of traces that met a failure and still passed. ' +
  'Reviews are accepted / accepted with review / partial / rejected, and the unreviewed score is what it would be without them. A higher cost index is cheaper.'

function showAtK({ passAtK }: Standing, field: 'any' | 'all'): string {
  const most = passAtK.at(-1)
  return most ? `${showRate(most[field])} (k=${most.k})` : UNKNOWN
}

function showOutcomes({ outcomes }: Standing): string {
  return OUTCOMES.some((each) => outcomes[each] > 0)
    ? OUTCOMES.map((each) => outcomes[each]).join(' / ')
    : UNKNOWN
}

/** A shared rank has an equals sign. A model that can't be told from a lower one gets the range that this leaves open. */
export function showRank(standing: Standing, models: Standing[]): string {
  const { rank, worstRank } = standing
  return rank === null
    ? UNKNOWN
    : `${rank}${{ own: '', shared: '=', range: `–${worstRank}` }[rankKind(standing, models)]}`
}

export function powerSentence(power: Power | null): string | null {
  if (!power) return null
  const { tasks, detectableGap, smallerGaps } = power
  const reach =
    detectableGap > 100
      ? "can't reliably detect any gap"
      : `can detect a gap of about ${showScore(detectableGap)} points`
  const needs = smallerGaps.map(
    ({ gap, tasks: needed }) => `${counted(gap, 'point')} would take ${counted(needed, 'task')}`,
  )
  return `With ${counted(tasks, 'shared task')}, this suite ${reach} between neighbours.${needs.length > 0 ? ` A gap of ${needs.join('; ')}.` : ''}`
}

export function publicGapWarnings({ publicGaps }: Leaderboard): string[] {
  return publicGaps
    .filter(({ flagged }) => flagged)
    .map(
      ({ model, gap, p }) =>
        `Relative to the others, ${model} does ${showScore(gap)} points better on public tasks than on holdouts (${showP(p)}). It may have seen the public ones.`,
    )
}

export function correctionSentences({ models }: Leaderboard, amount = counted): string[] {
  return models.flatMap(({ model, corrected }) =>
    corrected.map(({ of, byJudge, estimate, interval, tasks, reviewedTasks }) =>
      sentences(
        `By random reviews on ${amount(reviewedTasks, 'task')}, reviewers would give ${model} a ${of} of ${showScore(estimate)} (95% interval ${showInterval(interval)}) over ${amount(tasks, 'task')}.`,
        byJudge !== null && `Without reviewers it is ${showScore(byJudge)}.`,
      ),
    ),
  )
}
