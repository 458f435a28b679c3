import type { Ending, TraceFacts } from '#shared/model/trace.ts'

/**
 * What ended the attempt. A part has no `endedBy` if it holds only a harness's own words, or was stored in vault
 * format 15. Its digest fixes its content, so it can't be given one, and its `statusDetail` is read instead.
 */
export function endingOf({ endedBy, statusDetail }: Partial<TraceFacts>): Ending | null {
  return endedBy ?? (/token (limit|budget)|\btokens$/.test(statusDetail ?? '') ? 'token-limit' : null)
}
