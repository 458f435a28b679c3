import { queryOptions } from '@tanstack/react-query'
import type { DeskTrace, QueueItem } from '#shared/model/queue.ts'
import { writesSettled } from '../../app/lock-state.ts'
import { call } from '../../client/core.ts'
import { queries } from '../../client/queries.ts'
import { type EvidenceSource, prefetchEvidence, traceSource } from '../evidence/pane/source.ts'

export function deskTraceQuery(item: string, unblind = false): ReturnType<typeof queryOptions<DeskTrace>> {
  return queryOptions<DeskTrace>({
    queryKey: ['queues.trace', item, unblind],
    async queryFn() {
      // After any draft that is on its way, which the form would otherwise start without.
      await writesSettled()
      const trace = await call('queues.trace', { item, unblind })
      // With its evidence, so that no key can grade what is not yet on screen.
      if (!trace.masked) await prefetchEvidence(sourceOf(trace), trace)
      return trace
    },
  })
}

export function isLoading(item: string): boolean {
  return queries.getQueryState(deskTraceQuery(item).queryKey)?.status === 'pending'
}

/** Whether it shows a failure or a masked holdout, in place of a form. */
export function isUnshowable(item: string): boolean {
  const state = queries.getQueryState<DeskTrace>(deskTraceQuery(item).queryKey)
  return state?.status === 'error' || state?.data?.masked === true
}

export function forgetItem(item: string): void {
  queries.removeQueries({ queryKey: ['queues.trace', item] })
}

export function restoreItem(item: string, trace: DeskTrace): void {
  queries.setQueryData(deskTraceQuery(item).queryKey, trace)
}

export function forgetAllItems(): void {
  queries.removeQueries({ queryKey: ['queues.trace'] })
}

export function sourceOf({ blind, traceId: item }: DeskTrace): EvidenceSource {
  if (!blind) return traceSource(item)
  return {
    key: ['blind', item],
    steps: (after, limit) => call('queues.steps', { item, after, limit }),
    patch: () => call('queues.patch', { item }),
    playback: () => call('queues.playback', { item }),
    tests: async () => [],
    calls: async () => [],
  }
}

/** Says whether it is ready to draw. A failure is left for the item itself to report, if it is opened. */
export async function prefetchItem({ id, other }: QueueItem): Promise<boolean> {
  for (const side of other ? [id, other] : [id]) {
    const trace = await queries.fetchQuery(deskTraceQuery(side)).catch(() => null)
    if (!trace || trace.masked) return false
  }
  return true
}
