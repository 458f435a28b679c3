import { create } from 'zustand'
import type { TraceFilter } from '#shared/api/traces.ts'

export type Screen =
  | { name: 'suite' }
  | { name: 'tasks' }
  | { name: 'task'; task: string; tab?: 'audit' }
  | { name: 'audit' }
  | { name: 'task-editor'; task: string | null; isDraft?: true }
  | { name: 'runs' }
  | { name: 'traces' }
  | { name: 'trace'; traceId: string }
  | { name: 'queues' }
  | { name: 'desk'; queue: string }
  | { name: 'findings' }
  | { name: 'agreement' }
  | { name: 'packs' }
  | { name: 'search' }
  | { name: 'brief'; corrects?: number }
  | { name: 'issued' }
  | { name: 'rollover' }
  | { name: 'verify' }
  | { name: 'settings' }

interface Navigation {
  suite: string | null
  screen: Screen
  filter: TraceFilter
  /** The ways to start a suite, which any screen can offer. */
  suiteDialog: 'new' | 'folder' | 'list' | 'commit' | 'history' | null
}

/** Kept in memory and out of the address, which a browser would write to its history on disk. */
export const useNavigation = create<Navigation>(() => ({
  suite: null,
  screen: { name: 'suite' },
  filter: {},
  suiteDialog: null,
}))

export function go(screen: Screen): void {
  useNavigation.setState({ screen })
}

export function openSuite(suite: string, screen: Screen = { name: 'suite' }): void {
  useNavigation.setState({ suite, screen, filter: {} })
}

export function showTraces(filter: TraceFilter): void {
  useNavigation.setState({ screen: { name: 'traces' }, filter })
}

export function openSuiteDialog(suiteDialog: Navigation['suiteDialog']): void {
  useNavigation.setState({ suiteDialog })
}
