import { create } from 'zustand'
import type { TraceFilter } from '#shared/api/traces.ts'

export type Screen =
  | { name: 'suite' }
  | { name: 'traces' }
  | { name: 'trace'; traceId: string }
  | { name: 'brief' }
  | { name: 'settings' }

interface Navigation {
  suite: string | null
  screen: Screen
  filter: TraceFilter
}

/** Kept in memory and out of the address, which a browser would write to its history on disk. */
export const useNavigation = create<Navigation>(() => ({
  suite: null,
  screen: { name: 'suite' },
  filter: {},
}))

export function go(screen: Screen): void {
  useNavigation.setState({ screen })
}

export function openSuite(suite: string): void {
  useNavigation.setState({ suite, screen: { name: 'suite' }, filter: {} })
}

export function showTraces(filter: TraceFilter): void {
  useNavigation.setState({ screen: { name: 'traces' }, filter })
}
