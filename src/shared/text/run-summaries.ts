import type { Estimate, Replayed, RunSummary } from '../api/runs.ts'
import type { RecordedCall } from '../model/calls.ts'
import { counted, showCost, showCount } from './display.ts'

export function estimateSummary({ calls, costUsd, models }: Estimate): string {
  const unpriced = models.filter((each) => each.costUsd === null).map((each) => each.model)
  const cost =
    costUsd === null
      ? `The cost is unknown: there is no price for ${unpriced.join(', ')}.`
      : `Estimated cost: ${showCost(costUsd)}.`
  return `${counted(calls, 'call')}. ${cost}`
}

export function showSpend({ spentUsd, unpricedCalls }: RunSummary): string {
  if (spentUsd === null) return unpricedCalls > 0 ? 'unknown' : 'nothing yet'
  return (
    showCost(spentUsd) + (unpricedCalls > 0 ? `, and ${counted(unpricedCalls, 'call')} of unknown cost` : '')
  )
}

export function usageSummary({
  step,
  inputTokens,
  outputTokens,
  costUsd,
}: NonNullable<RecordedCall['usage']>): string {
  const tokens =
    inputTokens === null || outputTokens === null
      ? 'unknown tokens'
      : `${counted(inputTokens, 'token')} in, ${showCount(outputTokens)} out`
  return `Step ${step + 1}: ${tokens}, ${costUsd === null ? 'unknown cost' : showCost(costUsd)}`
}

export function runSummary(run: RunSummary): string {
  const counts = `${counted(run.traces, 'trace')}, ${showCount(run.passed)} passed, ${counted(run.errors, 'error')}, ${counted(run.retries, 'retry', 'retries')}`
  return `Run ${run.run} is ${run.state} at ${showCount(run.done)} of ${showCount(run.total)}${run.models.length > 0 ? `: ${counts}` : ' judge checks'}. Spent: ${showSpend(run)}.`
}

export function replaySummary(results: Replayed[]): string {
  const count = (identical: boolean | null): number =>
    results.filter((each) => each.identical === identical).length
  const unrecorded =
    count(null) > 0
      ? ` ${counted(count(null), 'trace')} came from elsewhere, and can be stepped through but not replayed.`
      : ''
  return `${count(true)} identical, ${count(false)} diverged.${unrecorded}`
}

export function divergenceOf({ firstDivergence: first }: Replayed): string | null {
  return first && `At step ${first.step}, ${first.what} was ${first.recorded} and is now ${first.replayed}.`
}
