import { useVirtualizer } from '@tanstack/react-virtual'
import { ImageOff, MessageSquare, Pin } from 'lucide-react'
import { type ReactNode, useEffect, useRef } from 'react'
import { imageUrl } from '../../../client/core.ts'
import { type Frame, isStored } from './image-frames.ts'

const FRAME_WIDTH = 124

interface Props {
  frames: Frame[]
  current: number
  pinned: number | null
  hasNotes(frame: Frame): boolean
  onChoose(index: number): void
}

export function Filmstrip({ frames, current, pinned, hasNotes, onChoose }: Props): ReactNode {
  const scroller = useRef<HTMLElement>(null)
  const virtual = useVirtualizer({
    horizontal: true,
    count: frames.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => FRAME_WIDTH,
    paddingStart: 8,
    overscan: 2,
  })
  useEffect(() => virtual.scrollToIndex(current), [virtual, current])
  return (
    <nav ref={scroller} className="filmstrip" aria-label="Filmstrip">
      <div style={{ width: virtual.getTotalSize() }}>
        {virtual.getVirtualItems().map(({ index, start }) => {
          const frame = frames[index] as Frame
          return (
            <button
              key={index}
              type="button"
              style={{ left: start, width: FRAME_WIDTH - 8 }}
              title={frame.label}
              aria-current={index === current || undefined}
              onClick={() => onChoose(index)}
            >
              <span className="thumbnail">
                {isStored(frame) ? (
                  <img src={imageUrl(frame.image.blob)} alt="" decoding="async" draggable={false} />
                ) : (
                  <ImageOff />
                )}
              </span>
              <span className="row small">
                {index === pinned && <Pin aria-label="Pinned" />}
                <span className="clip">{frame.label}</span>
                {hasNotes(frame) && <MessageSquare aria-label="Has notes" />}
              </span>
            </button>
          )
        })}
      </div>
    </nav>
  )
}
