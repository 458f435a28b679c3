import { create } from 'zustand'
import type { SearchFilter } from '#shared/api/search.ts'
import { subscribe } from '../../client/core.ts'

interface Search {
  text: string
  isEverywhere: boolean
  filter: SearchFilter
  /** Where each page up to the one that shows begins. */
  pages: number[]
  /** The suite that was open, whose models and pages these are. */
  suite: string | null
}

/** Outlives the screen, so that a reviewer can open a trace and come back. */
export const useSearch = create<Search>(() => ({
  text: '',
  isEverywhere: false,
  filter: {},
  pages: [0],
  suite: null,
}))

// What was looked for may quote a holdout.
subscribe((event) => event.type === 'vault.locked' && useSearch.setState(useSearch.getInitialState()))

export function changeSearch(change: Partial<Omit<Search, 'pages'>>): void {
  useSearch.setState({ ...change, pages: [0] })
}
