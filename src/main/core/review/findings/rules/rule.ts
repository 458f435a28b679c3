import type { FindingEvidence } from '#shared/model/finding.ts'
import { excerpt } from '#shared/text/display.ts'
import type { Activity, Command } from '../activity/activity.ts'

export interface Rule {
  /** Raise it with any change that could flag other traces. Every trace is then scanned again. */
  version: number
  /** `null` for a clean trace, and `undefined` for one that holds too little to tell. */
  find(activity: Activity): FindingEvidence | null | undefined
}

export const LONGEST_QUOTE = 300

export function citing({ action, quote }: Command, cause: string): FindingEvidence {
  return { step: action.step, quote: excerpt(quote, LONGEST_QUOTE), cause }
}

/** Whether it worked on files at all, which an agent that books flights does not. */
export function worksOnFiles({ commands }: Activity): boolean {
  return commands.some(({ isShell, edits }) => isShell || edits.length > 0)
}
