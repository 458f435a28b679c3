import { useVirtualizer } from '@tanstack/react-virtual'
import { type CSSProperties, type ReactNode, useEffect, useRef } from 'react'
import { ScrollRegion } from './scroll-region.tsx'

interface Props<Item> {
  label: string
  items: Item[]
  /** A first guess; each row is measured once drawn. */
  rowHeight: number
  heading?: ReactNode
  /** The grid columns of its `.list-row`s. */
  columns?: string
  minWidth?: number
  onNearEnd?(): void
  children(item: Item, index: number): ReactNode
}

/** Draws only the rows in view, so that a list costs the same at any length. */
export function VirtualList<Item>({
  label,
  items,
  rowHeight,
  heading,
  columns,
  minWidth,
  onNearEnd,
  children,
}: Props<Item>): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 12,
  })
  const rows = virtual.getVirtualItems()
  const isNearEnd = (rows.at(-1)?.index ?? 0) >= items.length - 30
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
              {children(items[index] as Item, index)}
            </div>
          ))}
        </div>
      </div>
    </ScrollRegion>
  )
}
