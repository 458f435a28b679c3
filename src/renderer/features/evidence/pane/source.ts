import { type UseQueryOptions, type UseQueryResult, useQueries, useQuery } from '@tanstack/react-query'
import { createContext, use } from 'react'
import type { Page } from '#shared/api/method.ts'
import type { PlacedStep } from '#shared/api/traces.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import type { Recorded } from '#shared/model/playback.ts'
import type { Step, TestGroup, TraceDetail } from '#shared/model/trace.ts'
import { call } from '../../../client/core.ts'
import { queries } from '../../../client/queries.ts'

/** What the views need to know of a trace. None of it says who made it, and its score may be left out. */
export type ViewedTrace = Pick<
  TraceDetail,
  | 'traceId'
  | 'packet'
  | 'output'
  | 'stepCount'
  | 'imageList'
  | 'screenshots'
  | 'hasPatch'
  | 'hasTests'
  | 'hasCalls'
  | 'hasPhases'
> &
  Partial<Pick<TraceDetail, 'ledger' | 'scoredWith'>>

interface Parts {
  patch: string | null
  tests: TestGroup[]
  calls: RecordedCall[]
  playback: Recorded
}

type PartReaders = { [Name in keyof Parts]: () => Promise<Parts[Name]> }

/** The views read a trace only through this, so a blind source leaves them nothing to give away. */
export interface EvidenceSource extends PartReaders {
  /** Its name in the cache, which must differ between a blind and an open view of one trace. */
  key: readonly unknown[]
  steps(after: number, limit: number): Promise<Page<Step>>
  /** Leaves out steps that lack `text`, or without it, that did not fail. It only saves sending them. */
  sift?(after: number, limit: number, text?: string): Promise<PlacedStep[]>
}

export function traceSource(traceId: string): EvidenceSource {
  return {
    key: ['trace', traceId],
    steps: (after, limit) => call('traces.steps', { traceId, after, limit }),
    sift: (after, limit, text) => call('traces.sift', { traceId, after, limit, text }),
    patch: () => call('traces.patch', { traceId }),
    tests: () => call('traces.tests', { traceId }),
    calls: () => call('traces.calls', { traceId }),
    playback: () => call('traces.playback', { traceId }),
  }
}

export const SourceContext = createContext<EvidenceSource | null>(null)

export function useSource(): EvidenceSource {
  const source = use(SourceContext)
  if (!source) throw new Error('This view must be inside Evidence.')
  return source
}

const STEPS_PER_PAGE = 40
// Long enough for a prefetched trace to be reached, short enough that hours of reviewing don't pile up.
const KEPT_MS = 300_000

function partQuery<Name extends keyof Parts>(
  source: EvidenceSource,
  name: Name,
): UseQueryOptions<Parts[Name]> {
  const readers: PartReaders = source
  return { queryKey: ['evidence', source.key, name], queryFn: () => readers[name](), gcTime: KEPT_MS }
}

function pageQuery(source: EvidenceSource, page: number): UseQueryOptions<Page<Step>> {
  return {
    queryKey: ['evidence', source.key, 'steps', page],
    queryFn: () => source.steps(page * STEPS_PER_PAGE, STEPS_PER_PAGE),
    gcTime: page === 0 ? KEPT_MS : 10_000,
  }
}

export function useEvidencePart<Name extends keyof Parts>(name: Name): UseQueryResult<Parts[Name]> {
  return useQuery(partQuery(useSource(), name))
}

export interface StepWindow {
  /** `undefined` until it has arrived. */
  at(index: number): Step | undefined
  error: Error | null
}

/** Only the pages that hold these steps are read, so the last of 100,000 is as near as the first. */
export function useSteps(first: number, last: number): StepWindow {
  const source = useSource()
  const pageOf = (index: number): number => Math.floor(Math.max(0, index) / STEPS_PER_PAGE)
  const pages = useQueries({
    queries: Array.from({ length: pageOf(last) - pageOf(first) + 1 }, (_, offset) =>
      pageQuery(source, pageOf(first) + offset),
    ),
  })
  return {
    at: (index) => pages[pageOf(index) - pageOf(first)]?.data?.items[index % STEPS_PER_PAGE],
    error: pages.find((page) => page.error)?.error ?? null,
  }
}

/** Reads what a trace shows first, so that it paints in one frame when it is opened. */
export async function prefetchEvidence(
  source: EvidenceSource,
  { stepCount, hasPatch }: Pick<ViewedTrace, 'stepCount' | 'hasPatch'>,
): Promise<void> {
  await Promise.all([
    stepCount > 0 && queries.prefetchQuery(pageQuery(source, 0)),
    hasPatch && queries.prefetchQuery(partQuery(source, 'patch')),
  ])
}
