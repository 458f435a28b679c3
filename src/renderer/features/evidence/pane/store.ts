import { create } from 'zustand'
import type { Anchor } from '#shared/model/note.ts'
import { subscribe } from '../../../client/core.ts'

/** Where a search found a trace. */
export interface SearchLanding {
  traceId: string
  tab?: string
  anchor?: Anchor
  /** Text to find, from the anchor's step on. */
  find?: string
}

interface Choices {
  tab: string
  check: string | undefined
  isSplit: boolean
  areStepsOpen: boolean
  arrival: SearchLanding | null
}

/** These stay the same from one trace to the next; the tab, where the next has it. */
export const useEvidence = create<Choices>(() => ({
  tab: 'Answer',
  check: undefined,
  isSplit: false,
  areStepsOpen: false,
  arrival: null,
}))

subscribe((event) => event.type === 'vault.locked' && useEvidence.setState({ arrival: null }))

export function highlight(check: string): void {
  useEvidence.setState({ tab: 'Answer', check })
}

export function showOnOpen(arrival: SearchLanding): void {
  useEvidence.setState(({ tab }) => ({ arrival, tab: arrival.tab ?? tab }))
}
