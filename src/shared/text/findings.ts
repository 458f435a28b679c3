import type { Output } from '../api/index.ts'
import { type FindingRate, type FindingState, isBuiltIn, KIND_LABELS } from '../model/finding.ts'
import { counted, showCost, showRate } from './display.ts'

/** A question's kind is shown by the name that it was given. */
export function kindLabel(kind: string): string {
  return isBuiltIn(kind) ? KIND_LABELS[kind] : kind
}

export const STATE_LABELS: Record<FindingState, string> = {
  open: 'Open',
  confirmed: 'Confirmed',
  dismissed: 'Dismissed',
}

export function basisOf({ corrected, sample, precision, recall }: FindingRate): string {
  if (!corrected) return 'flagged, not reviewed'
  const quality = [
    precision !== null && `precision ${showRate(precision)}`,
    recall !== null && `recall ${showRate(recall)}`,
  ]
  return [`corrected from ${sample.flagged.reviewed + sample.unflagged.reviewed} reviewed`, ...quality]
    .filter(Boolean)
    .join(', ')
}

export function estimateOfQuestion({ traces, estimate }: Output<'findings.ask'>): string {
  if (traces === 0) return 'Every trace has an answer to this question.'
  const cost =
    estimate.costUsd === null
      ? 'an unknown cost, since the model has no prices'
      : `about ${showCost(estimate.costUsd)}`
  return `${counted(traces, 'trace')} to read, in up to ${counted(estimate.calls, 'call')}, for ${cost}.`
}
