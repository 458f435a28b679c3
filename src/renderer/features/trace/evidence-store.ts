import { create } from 'zustand'

/** The tab stays the same from one trace to the next, where the next has it. */
export const useEvidence = create<{ tab: string; check: string | undefined }>(() => ({
  tab: 'Answer',
  check: undefined,
}))

export function highlight(check: string): void {
  useEvidence.setState({ tab: 'Answer', check })
}
