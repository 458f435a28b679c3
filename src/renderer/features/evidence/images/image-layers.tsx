import { type ReactNode, useEffect, useRef } from 'react'
import type { Size } from './image-geometry.ts'
import type { PixelDifference } from './image-pixels.ts'

/** For the pointer; the range below the image does the same by keyboard. */
export function Divider({ percent, onMove }: { percent: number; onMove(percent: number): void }): ReactNode {
  return (
    <div
      className="divider-handle"
      style={{ left: `${percent}%` }}
      onPointerDown={(event) => {
        event.stopPropagation()
        event.currentTarget.setPointerCapture(event.pointerId)
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        const { x, width } = (currentTarget.parentElement as HTMLElement).getBoundingClientRect()
        if (currentTarget.hasPointerCapture(pointerId))
          onMove(Math.min(100, Math.max(0, (100 * (clientX - x)) / width)))
      }}
    />
  )
}

export function Marked({ difference, size }: { difference: PixelDifference; size: Size }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null)
  useEffect(() => {
    canvas.current?.getContext('2d')?.putImageData(new ImageData(difference.data, difference.width), 0, 0)
  }, [difference])
  const { width, height } = difference
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The pixels that differ"
      width={width}
      height={height}
      style={size}
    />
  )
}
