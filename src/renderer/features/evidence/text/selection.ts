import { type KeyboardEvent, type RefObject, use, useLayoutEffect } from 'react'
import { withoutTerminalCodes } from '#shared/model/step-text.ts'
import { type Actions, PaneContext, type SpanAnchor } from '../pane/pane.ts'
import { bringIntoView, drawnText, rangesOf, spanOf } from './paint.ts'
import { passages } from './passage.tsx'
import { carry } from './spans.ts'

const HOW_TO_SELECT = 'Arrows move by word or line, Shift and arrows select more, and Esc ends.'

/** The selected text as an anchor. A selection that runs on past a passage ends with it. */
function selectedIn(root: Element | null): SpanAnchor | null {
  const selection = getSelection()
  if (!root || !selection || selection.isCollapsed) return null
  const range = selection.getRangeAt(0)
  for (const element of root.querySelectorAll('.passage')) {
    const passage = passages.get(element)
    if (!passage || !range.intersectsNode(element)) continue
    const drawn = drawnText(element)
    const span = spanOf(element, range)
    const selected = drawn.slice(span.start, span.end)
    const quote = selected.trim()
    if (!quote) continue
    const drawnAt = span.start + selected.indexOf(quote)
    const start = carry(quote, drawnAt, drawn, withoutTerminalCodes(passage.text)) ?? drawnAt
    return { kind: 'span', step: passage.step, part: passage.part, start, end: start + quote.length, quote }
  }
  return null
}

/** Selects the first word of the first passage in `element`, since text that can't be edited has no caret. */
export function selectFirstWord(element: Element | null | undefined): boolean {
  for (const passage of element?.querySelectorAll('.passage:not(button *)') ?? []) {
    const word = /\S+/.exec(drawnText(passage))
    if (!word) continue
    const [range] = rangesOf(passage, [{ start: word.index, end: word.index + word[0].length }]) as [Range]
    passage.closest<HTMLElement>('.scroll')?.focus({ preventScroll: true })
    getSelection()?.setBaseAndExtent(
      range.startContainer,
      range.startOffset,
      range.endContainer,
      range.endOffset,
    )
    bringIntoView(range)
    return true
  }
  return false
}

function moveSelection(selection: Selection, key: string, isExtending: boolean): void {
  const direction = key === 'ArrowRight' || key === 'ArrowDown' ? 'forward' : 'backward'
  const unit = key === 'ArrowUp' || key === 'ArrowDown' ? 'line' : 'word'
  if (isExtending) {
    selection.modify('extend', direction, unit)
    return
  }
  if (key === 'ArrowRight') selection.collapseToEnd()
  else {
    selection.collapseToStart()
    selection.modify('move', direction, unit)
  }
  selection.modify('extend', 'forward', 'word')
}

interface Selecting {
  actions: Required<Pick<Actions, 'select' | 'note' | 'excerpt'>>
  onKeyDown(event: KeyboardEvent): void
}

/** Notes and excerpts from the text in `root`, selected by pointer or keyboard, or else just found. */
export function useSelecting(
  root: RefObject<Element | null>,
  view: { start(): void; noteOnWhole(): void },
): Selecting {
  const { store, onNote, onExcerpt } = use(PaneContext)
  useLayoutEffect(() => {
    const follow = (): void => {
      const selection = selectedIn(root.current)
      if (selection || store.getState().selection) store.setState({ selection })
      if (!selection && store.getState().hint === HOW_TO_SELECT) store.setState({ hint: '' })
    }
    document.addEventListener('selectionchange', follow)
    return () => {
      document.removeEventListener('selectionchange', follow)
      store.setState({ selection: null })
    }
  }, [root, store])
  const take = (): SpanAnchor | null => {
    const { target } = store.getState()
    const span = selectedIn(root.current) ?? (target?.kind === 'span' ? target : null)
    getSelection()?.removeAllRanges()
    return span
  }
  return {
    actions: {
      select() {
        store.setState({ hint: HOW_TO_SELECT })
        view.start()
      },
      note() {
        const span = take()
        if (span) onNote?.(span)
        else view.noteOnWhole()
      },
      excerpt() {
        const span = take()
        if (span) onExcerpt?.(span.quote)
        else store.setState({ hint: 'Select some text first.' })
      },
    },
    onKeyDown(event) {
      const selection = getSelection()
      if (!selection || selection.isCollapsed || !root.current?.contains(selection.anchorNode)) return
      if (event.ctrlKey || event.metaKey || event.altKey) return
      if (event.key === 'Escape') selection.removeAllRanges()
      else if (event.key.startsWith('Arrow')) {
        moveSelection(selection, event.key, event.shiftKey)
        const end = new Range()
        if (selection.focusNode) end.setStart(selection.focusNode, selection.focusOffset)
        bringIntoView(end)
      } else return
      event.preventDefault()
    },
  }
}
