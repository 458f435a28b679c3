import { createContext, use } from 'react'
import { createStore, type StoreApi, useStore } from 'zustand'
import type { Finding } from '#shared/model/finding.ts'
import type { Anchor, Note } from '#shared/model/note.ts'

export type EvidenceAction =
  | `${'next' | 'previous'}${'Step' | 'Failure' | 'File' | 'Hunk' | 'Tab'}`
  | 'fold'
  | 'layout'
  | 'find'
  | 'select'
  | 'note'
  | 'excerpt'

export type Actions = Partial<Record<EvidenceAction, () => void>>

export type SpanAnchor = Extract<Anchor, { kind: 'span' }>

/** A place to go to. A malformed patch has no line numbers, so a match in one is named by its position. */
export type Target = Anchor | { kind: 'patch-line'; file: number; index: number }

/** Held above the views, because a step that scrolls out of view is taken off the page. */
interface PaneState {
  target: Target | null
  step: number
  /** The folds that were opened or closed by hand, by step and part. */
  folds: Record<string, boolean>
  /** What is being looked for; `null` while the find bar is closed. */
  query: string | null
  selection: SpanAnchor | null
  /** Says why a key did nothing, or what the keys do now. */
  hint: string
}

/** What the screen around the evidence lends it. */
export interface PaneProps {
  /** Printed on the controls. */
  keys?: Partial<Record<EvidenceAction, string>>
  notes?: Note[]
  findings?: Finding[]
  onNote?(anchor: Anchor): void
  onOpenNote?(note: Note): void
  onExcerpt?(text: string): void
}

export interface Pane extends PaneProps {
  store: StoreApi<PaneState>
  takers: Set<Actions>
}

export function createPane(): Pane {
  return {
    store: createStore<PaneState>(() => ({
      target: null,
      step: 0,
      folds: {},
      query: null,
      selection: null,
      hint: '',
    })),
    takers: new Set(),
  }
}

// The default lets a step or a patch be drawn outside the evidence.
export const PaneContext = createContext<Pane>(createPane())

export function usePane<Value>(select: (state: PaneState) => Value): Value {
  return useStore(use(PaneContext).store, select)
}

export function runAction({ takers }: Pane, action: EvidenceAction): boolean {
  const handler = [...takers].findLast((each) => each[action])?.[action]
  handler?.()
  return handler !== undefined
}

/** The step that a place is in, if it is in the transcript. */
export function stepOf(target: Target | null): number | null {
  return target?.kind === 'step' || target?.kind === 'span' ? target.step : null
}
