import type { Ending, TraceFacts } from '#shared/model/trace.ts'

/**
 * A part's content is fixed by its digest. So one that holds only a harness's words for how it ended,
 * or that vault format 15 stored, can't be given the field, and those words are all there is to go by.
 */
export function endingOf({ endedBy, statusDetail }: Partial<TraceFacts>): Ending | null {
  return endedBy ?? (/token (limit|budget)|\btokens$/.test(statusDetail ?? '') ? 'token-limit' : null)
}
