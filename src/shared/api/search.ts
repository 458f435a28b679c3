import { z } from 'zod'
import type { Span } from '../ledger.ts'
import type { Anchor } from '../note.ts'
import { SPLITS, type Split } from '../task.ts'
import { TRACE_RESULTS, type TraceResult } from '../trace.ts'
import { job, label, type Page, pageOf, suiteId, takes, text } from './method.ts'

/** An answer counts as part of the transcript. */
export const SEARCH_AREAS = ['transcripts', 'patches', 'notes'] as const
export type SearchArea = (typeof SEARCH_AREAS)[number]

export const MAX_SEARCH_LENGTH = 500

const filter = z.strictObject({
  in: z.enum(SEARCH_AREAS).optional(),
  model: label.optional(),
  task: label.optional(),
  split: z.enum(SPLITS).optional(),
  result: z.enum(TRACE_RESULTS).optional(),
})
export type SearchFilter = z.output<typeof filter>

export type SearchPlace =
  | { kind: 'step'; step: number }
  | { kind: 'answer' }
  | { kind: 'patch' }
  /** An imported note has no reviewer. */
  | { kind: 'note'; reviewer: string | null; anchor: Anchor }

/** A trace that holds the text, and the first place where it does. */
export interface SearchHit {
  traceId: string
  suite: string
  task: string
  model: string | null
  split: Split
  result: TraceResult
  /** These three are `null` for a holdout that has not been revealed. */
  snippet: string | null
  match: Span | null
  place: SearchPlace | null
}

export function describePlace(place: SearchPlace): string {
  if (place.kind === 'step') return `step ${place.step + 1}`
  if (place.kind === 'note') return place.reviewer === null ? 'imported note' : `note by ${place.reviewer}`
  return place.kind
}

export const searchMethods = {
  /** First indexes whatever is new, so it never misses what the vault holds. Without `suite`, every suite. */
  'search.run': takes({
    text: text
      .trim()
      .min(1, 'must not be empty')
      .max(MAX_SEARCH_LENGTH, `must be at most ${MAX_SEARCH_LENGTH} characters`),
    suite: suiteId.optional(),
    filter: filter.default({}),
    ...pageOf,
    job,
  }).returns<Page<SearchHit>>(),
}
