import { excerpt } from '#shared/text/display.ts'
import type { Fault } from './fault.ts'
import type { Scrubber } from './scrub.ts'

/** A fault in words for the user. Those that pause a provider never quote the server, so they can be shown anywhere. */
export function explain(fault: Fault, attempts: number, scrubber: Scrubber): string {
  if (fault.kind === 'key')
    return `The provider needs a valid key: ${fault.cause}. Set its key, then try again.`
  if (fault.kind === 'quota')
    return `The provider will take no more calls for now: ${fault.cause}. Add credit, raise the limit or wait for it to reset, then try again.`
  const failed = attempts > 1 ? `The call failed after ${attempts} attempts` : 'The call failed'
  const detail = fault.detail ? ` ${excerpt(scrubber.thorough(fault.detail), 500)}` : ''
  return `${failed}: ${fault.cause}.${detail}`
}
