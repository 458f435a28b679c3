import { type RefObject, useLayoutEffect } from 'react'
import type { Span } from '#shared/model/ledger.ts'
import { stopScrolling } from '../../../ui/virtual-list.tsx'

// Text is marked with CSS highlights, which leave the elements alone, so markdown and colours need not know.
const LAYERS = ['note', 'match', 'target'] as const

export type Painting = Partial<Record<(typeof LAYERS)[number], Span[]>>

for (const layer of LAYERS) CSS.highlights.set(layer, new Highlight())

function textNodesOf(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT)
  const nodes: Text[] = []
  while (walker.nextNode()) {
    const node = walker.currentNode as Text
    if (node.parentElement?.tagName !== 'BUTTON') nodes.push(node)
  }
  return nodes
}

export function drawnText(element: Element): string {
  return textNodesOf(element)
    .map((node) => node.data)
    .join('')
}

export function rangesOf(element: Element, spans: Span[]): Range[] {
  const nodes = textNodesOf(element)
  return spans.map(({ start, end }) => {
    const range = new Range()
    let passed = 0
    for (const node of nodes) {
      if (start >= passed && start < passed + node.length) range.setStart(node, start - passed)
      if (end <= passed + node.length) {
        range.setEnd(node, end - passed)
        break
      }
      passed += node.length
    }
    return range
  })
}

/** The part of `range` that lies in `element`, as offsets in its drawn text. */
export function spanOf(element: Element, range: Range): Span {
  const offsetOf = (container: Node, offset: number): number => {
    const before = new Range()
    before.setStart(element, 0)
    before.setEnd(container, offset)
    return textNodesOf(element).reduce(
      (sum, node) => sum + (node === container ? offset : before.intersectsNode(node) ? node.length : 0),
      0,
    )
  }
  return {
    start: offsetOf(range.startContainer, range.startOffset),
    end: offsetOf(range.endContainer, range.endOffset),
  }
}

/** Scrolls only if the range is out of view. */
export function bringIntoView(range: Range): void {
  const scroller = range.startContainer.parentElement?.closest('.scroll')
  if (!scroller) return
  const place = range.getBoundingClientRect()
  const view = scroller.getBoundingClientRect()
  if (place.top >= view.top && place.top + 24 <= view.bottom) return
  stopScrolling(scroller)
  scroller.scrollTop += place.top - view.top - view.height / 3
}

/** Keeps an element's text marked. With no `paint`, which is the usual case, it costs nothing. */
export function usePaint(ref: RefObject<Element | null>, paint: ((drawn: string) => Painting) | null): void {
  useLayoutEffect(() => {
    const element = ref.current
    if (!element || !paint) return undefined
    let erasers: (() => void)[] = []
    const erase = (): void => {
      for (const eraser of erasers) eraser()
    }
    const draw = (): void => {
      erase()
      const painting = paint(drawnText(element))
      erasers = LAYERS.flatMap((layer) =>
        rangesOf(element, painting[layer] ?? []).map((range) => {
          CSS.highlights.get(layer)?.add(range)
          return () => CSS.highlights.get(layer)?.delete(range)
        }),
      )
    }
    draw()
    const changes = new MutationObserver(draw)
    changes.observe(element, { subtree: true, childList: true, characterData: true })
    return () => {
      changes.disconnect()
      erase()
    }
  })
}
