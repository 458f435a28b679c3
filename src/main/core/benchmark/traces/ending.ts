import type { Ending, OwnEnding, TraceFacts } from '#shared/model/trace.ts'
import type { Part } from './part.ts'

// The labels and words of providers and harnesses for errors that are the model's doing.
const OWN_ERRORS: [OwnEnding, RegExp][] = [
  [
    'context-limit',
    /context_length_exceeded|exceed_context_size|Context(Window|Length)Exceeded|maximum (context|prompt) length|(prompt|input) is too long|input token count.{0,40}exceeds|exceed(s|ed|ing)?.{0,40}context[ _](window|length|size|limit)|context[ _](window|length|size|limit).{0,30}exceeded|(longer|greater) than the (model's )?(maximum model|context) length/i,
  ],
  [
    'refused',
    /content_policy_violation|ContentPolicyViolation|SafetyRefusal|(cyber|bio)_policy|content_filter|content (management|filtering) policy|violat.{0,40}(usage|content) polic|rejected as a result of our safety system|flagged (for|by|as) .{0,60}(risk|moderation|policy)|requires moderation.{0,100}flagged/i,
  ],
  ['crashed', /^NonZeroAgentExitCodeError\b/],
]

const LONGEST_MESSAGE_READ = 20_000

/** How the model itself ended the attempt, if that is what an error's label or message says. */
export function ownEndingIn(error: string): OwnEnding | null {
  const text = error.slice(0, LONGEST_MESSAGE_READ)
  return OWN_ERRORS.find(([, pattern]) => pattern.test(text))?.[0] ?? null
}

/**
 * What ended the attempt. A part has no `endedBy` if it holds only a harness's own words, or was stored in vault
 * format 15. Its digest fixes its content, so it can't be given one, and its `statusDetail` is read instead.
 */
export function endingOf({ status, endedBy, statusDetail }: Partial<TraceFacts>): Ending | null {
  if (endedBy || !statusDetail) return endedBy ?? null
  if (status === 'error') return ownEndingIn(statusDetail)
  return /token (limit|budget)|\btokens$/.test(statusDetail) ? 'token-limit' : null
}

/** A part's facts, with an error that was the model's own doing as the failure that it is. */
export function reclassified({ facts, calls }: Pick<Part, 'facts' | 'calls'>): Partial<TraceFacts> {
  if (facts.status !== 'error') return facts
  // A provider's label for the error is only in its response. That is at hand where the call was short.
  const { status, response = '' } = (Array.isArray(calls) && calls.at(-1)?.exchanges.at(-1)) || {}
  const endedBy = endingOf(facts) ?? (status === 400 || status === 403 ? ownEndingIn(response) : null)
  return endedBy && endedBy !== 'fault' ? { ...facts, status: 'failed', endedBy } : facts
}
