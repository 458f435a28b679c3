import type { Span } from './ledger.ts'
import type { Anchor } from './note.ts'
import type { Split } from './task.ts'
import type { TraceResult } from './trace.ts'

/** An answer counts as part of the transcript. */
export const SEARCH_AREAS = ['transcripts', 'patches', 'notes'] as const
export type SearchArea = (typeof SEARCH_AREAS)[number]

export const MAX_SEARCH_LENGTH = 500
/** Each hit is read to be sure of it, so the count stops here. */
export const MOST_HITS_COUNTED = 2000

export type SearchPlace =
  | { kind: 'step'; step: number }
  | { kind: 'answer' }
  | { kind: 'patch' }
  | { kind: 'name' }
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
