import { useVirtualizer } from '@tanstack/react-virtual'
import {
  type CSSProperties,
  type ReactNode,
  type Ref,
  useEffect,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from 'react'
import { useKeptScroll } from '../app/navigation.ts'
import { ScrollRegion } from './scroll-region.tsx'

export interface RowsHandle {
  /** `auto` scrolls no further than it must. */
  scrollTo(index: number, align?: 'start' | 'center' | 'auto'): void
  /** The row itself while it is in view, else the first row that is. */
  nearestInView(index: number): number
  /** Gives it the arrow keys, unless the focus is on a button, which the user may want to press again. */
  focus(): void
}

interface Layout {
  label: string
  /** A first guess; each row is measured once drawn. */
  rowHeight: number
  heading?: ReactNode
  /** The grid columns of its `.list-row`s. */
  columns?: string
  minWidth?: number
  /** How many rows are drawn beyond each edge. */
  overscan?: number
  ref?: Ref<RowsHandle>
  /** It is its screen's main list, which Back returns to at the same scroll. */
  keepsScroll?: boolean
  onNearEnd?(): void
}

const scrollStoppers = new WeakMap<Element, () => void>()

/** A list goes on steering to its row for a few frames, which would undo a finer scroll made meanwhile. */
export function stopScrolling(scroller: Element): void {
  scrollStoppers.get(scroller)?.()
}

/** Draws only the rows in view, so that a list costs the same at any length. */
export function VirtualList<Item>({
  items,
  children,
  ...layout
}: Layout & { items: Item[]; children(item: Item, index: number): ReactNode }): ReactNode {
  return (
    <VirtualRows {...layout} count={items.length}>
      {(index) => children(items[index] as Item, index)}
    </VirtualRows>
  )
}

/** The same for rows that fetch their own content. */
export function VirtualRows({
  label,
  count,
  rowHeight,
  heading,
  columns,
  minWidth,
  overscan = 12,
  ref,
  keepsScroll = false,
  onNearEnd,
  children,
}: Layout & { count: number; children(index: number): ReactNode }): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const virtual = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan,
  })
  useLayoutEffect(() => {
    if (scroller.current) scrollStoppers.set(scroller.current, virtual.cancelScroll)
  }, [virtual])
  useKeptScroll(scroller, keepsScroll && count > 0)
  useImperativeHandle(ref, () => ({
    scrollTo: (index, align = 'auto') => virtual.scrollToIndex(index, { align }),
    nearestInView(index) {
      const { startIndex = index, endIndex = index } = virtual.range ?? {}
      // One row of slack, since the range follows a scroll a frame late.
      return index >= startIndex - 1 && index <= endIndex + 1 ? index : startIndex
    },
    focus() {
      if (!document.activeElement?.matches('button:not([role=tab]):focus-visible'))
        scroller.current?.focus({ preventScroll: true })
    },
  }))
  const rows = virtual.getVirtualItems()
  const isNearEnd = (rows.at(-1)?.index ?? 0) >= count - 30
  useEffect(() => {
    if (isNearEnd) onNearEnd?.()
  })
  return (
    <ScrollRegion ref={scroller} label={label}>
      <div style={{ '--columns': columns, minWidth } as CSSProperties}>
        {heading}
        <div style={{ position: 'relative', height: virtual.getTotalSize() }}>
          {rows.map(({ key, index, start }) => (
            <div
              key={key}
              ref={virtual.measureElement}
              data-index={index}
              style={{ position: 'absolute', top: start, width: '100%' }}
            >
              {children(index)}
            </div>
          ))}
        </div>
      </div>
    </ScrollRegion>
  )
}
