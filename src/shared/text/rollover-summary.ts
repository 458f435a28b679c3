import type { Retirement, RolloverPlan } from '../api/rollover.ts'
import { proposalSummary } from './audit-summaries.ts'
import { counted, listed, showCount } from './display.ts'

/** What a rollover does, a line for each step. */
export function rolloverSteps({
  from,
  version,
  added,
  changed,
  retired,
  kept,
  fresh,
  missing,
}: RolloverPlan): string[] {
  return [
    ...(added.length > 0 ? [`Add ${listed(added)}.`] : []),
    ...(changed.length > 0 ? [`Change ${listed(changed)}.`] : []),
    ...retired.map(retirementStep),
    `Seal version ${version}${from === version ? '' : `, which follows ${from}`}. Its scores will rest on ${counted(kept.tasks, 'task')}.`,
    `Keep ${counted(kept.traces, 'trace')} of unchanged tasks, ${showCount(kept.graded)} of them graded.`,
    missing
      ? `${fresh ? 'Run every task afresh, so that new traces replace the kept ones' : 'Run what is missing'}: ${proposalSummary(missing)}`
      : 'Run nothing.',
  ]
}

function retirementStep({ task, replacement, published }: Retirement): string {
  const successor = replacement ? `replaced by ${replacement}` : 'with no replacement'
  return `Retire ${task}, ${successor}${published ? ', and make it and its traces public' : ''}.`
}
