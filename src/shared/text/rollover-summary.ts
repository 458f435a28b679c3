import type { Retirement, RolloverPlan } from '../api/rollover.ts'
import { proposalSummary } from './audit-summaries.ts'
import { counted, showCount } from './display.ts'

const NAMES_LISTED = 8

/** What a rollover does, a line for each step. */
export function rolloverSteps({
  from,
  version,
  added,
  changed,
  retired,
  kept,
  missing,
}: RolloverPlan): string[] {
  return [
    ...(added.length > 0 ? [`Add ${listed(added)}.`] : []),
    ...(changed.length > 0 ? [`Change ${listed(changed)}.`] : []),
    ...retired.map(retirementStep),
    `Seal version ${version}${from === version ? '' : `, which follows ${from}`}. Its scores will rest on ${counted(kept.tasks, 'task')}.`,
    `Keep ${counted(kept.traces, 'trace')} of unchanged tasks, ${showCount(kept.graded)} of them graded.`,
    missing ? `Run the missing cells: ${proposalSummary(missing)}` : 'Run nothing.',
  ]
}

export function listed(ids: string[]): string {
  const rest = ids.length - NAMES_LISTED
  return `${ids.slice(0, NAMES_LISTED).join(', ')}${rest > 0 ? ` and ${showCount(rest)} more` : ''}`
}

function retirementStep({ task, replacement, published }: Retirement): string {
  const successor = replacement ? `replaced by ${replacement}` : 'with no replacement'
  return `Retire ${task}, ${successor}${published ? ', and make it and its traces public' : ''}.`
}
