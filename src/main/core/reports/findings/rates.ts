import { wilson } from '#core/lib/statistics/statistics.ts'
import type { FindingCounts, FindingRate, Stratum } from '#shared/model/finding.ts'

// Pure, because a verifier recomputes these from a brief's counts.

interface Share {
  traces: number
  real: number
  /** How far the share could be below and above that, for the traces that nobody read. */
  reach: [number, number]
}

function shareIn(traces: number, { reviewed, real }: Stratum): Share | null {
  if (traces === 0) return { traces, real: 0, reach: [0, 0] }
  if (reviewed === 0) return null
  const share = real / reviewed
  const [low, high] = wilson(share, reviewed)
  const unread = Math.sqrt(1 - reviewed / traces)
  return { traces, real: traces * share, reach: [unread * (share - low), unread * (high - share)] }
}

/**
 * With a reviewed sample of both the flagged and the unflagged traces, each group counts by its sample's share.
 * The interval joins Wilson's for the rate with Wilson's for each sample, by Zou and Donner's method (MOVER).
 */
export function rateOf(counts: FindingCounts): FindingRate {
  const { scanned, flagged, dismissed, added, sample } = counts
  const [ofFlagged, ofRest] = [shareIn(flagged, sample.flagged), shareIn(scanned - flagged, sample.unflagged)]
  const strata = ofFlagged && ofRest ? [ofFlagged, ofRest] : []
  const real =
    strata.length > 0 ? strata.reduce((sum, each) => sum + each.real, 0) : flagged - dismissed + added
  const rate = real / scanned
  const [low, high] = wilson(rate, scanned)
  const reach = (own: number, side: 0 | 1): number =>
    Math.hypot(own, ...strata.map((each) => (each.traces / scanned) * each.reach[side]))
  return {
    ...counts,
    corrected: strata.length > 0,
    rate: 100 * rate,
    interval: [
      100 * Math.max(0, rate - reach(rate - low, 0)),
      100 * Math.min(1, rate + reach(high - rate, 1)),
    ],
    precision: ofFlagged && flagged > 0 ? (100 * ofFlagged.real) / flagged : null,
    recall: ofFlagged && ofRest && real > 0 ? (100 * ofFlagged.real) / real : null,
  }
}
