import {
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from 'react'
import {
  between,
  inside,
  type Point,
  panned,
  type Region,
  type Size,
  type View,
  zoomed,
} from './image-geometry.ts'

export interface Rectangle {
  region: Region
  /** Its note's number; the region being marked has none. */
  number?: number
  isTarget?: boolean
}

interface Props {
  label: string
  /** The room that all compared images share, and the size of the one that regions are marked on. */
  canvas: Size
  image: Size
  view: View
  boxes: Rectangle[]
  /** The region being marked here, if one is. */
  region: Region | null
  isMarking: boolean
  onView(view: View | null): void
  onRoom(room: Size): void
  onRegion?(region: Region | null): void
  onDone(): void
  children: ReactNode
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
}
export const ZOOM_STEP = 1.5
const PAN_STEP = 60
const REGION_STEP = 0.02

/** A window on an image. The wheel zooms, a drag pans, and with Shift a drag marks a region. */
export function Stage(props: Props): ReactNode {
  const { label, canvas, image, view, boxes, region, onView, onRegion } = props
  const stage = useRef<HTMLElement>(null)
  const drag = useRef<{ last: Point; corner: Point | null }>(null)
  const fromMiddle = (event: { clientX: number; clientY: number }): Point => {
    const { x, y, width, height } = (stage.current as HTMLElement).getBoundingClientRect()
    return { x: event.clientX - x - width / 2, y: event.clientY - y - height / 2 }
  }
  const inImage = ({ x, y }: Point): Point => ({
    x: (view.x + x / view.scale) / image.width,
    y: (view.y + y / view.scale) / image.height,
  })
  const onWheel = useEffectEvent((event: WheelEvent) => {
    event.preventDefault()
    onView(zoomed(view, Math.exp(-event.deltaY / 400), fromMiddle(event)))
  })
  const onRoom = useEffectEvent(props.onRoom)
  useLayoutEffect(() => {
    const element = stage.current as HTMLElement
    const measure = (): void => onRoom({ width: element.clientWidth, height: element.clientHeight })
    // At once too, or the image would first be drawn fitted to no room.
    measure()
    const sizes = new ResizeObserver(measure)
    sizes.observe(element)
    // React's own wheel listener is passive, and could not stop a pinch from zooming the whole page.
    const listener = (event: WheelEvent): void => onWheel(event)
    element.addEventListener('wheel', listener, { passive: false })
    return () => {
      sizes.disconnect()
      element.removeEventListener('wheel', listener)
    }
  }, [])

  const onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    const last = fromMiddle(event)
    drag.current = { last, corner: onRegion && (event.shiftKey || props.isMarking) ? inImage(last) : null }
  }
  const onPointerMove = (event: PointerEvent): void => {
    if (!drag.current) return
    const { last, corner } = drag.current
    const now = fromMiddle(event)
    drag.current.last = now
    if (corner) onRegion?.(between(corner, inImage(now)))
    else onView(panned(view, { x: last.x - now.x, y: last.y - now.y }, canvas))
  }
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.ctrlKey || event.metaKey || event.altKey) return
    const arrow = ARROWS[event.key]
    if (arrow && region) {
      const dx = arrow.x * REGION_STEP
      const dy = arrow.y * REGION_STEP
      const change = event.shiftKey
        ? { width: region.width + dx, height: region.height + dy }
        : { x: region.x + dx, y: region.y + dy }
      onRegion?.(inside({ ...region, ...change }))
    } else if (arrow) onView(panned(view, { x: arrow.x * PAN_STEP, y: arrow.y * PAN_STEP }, canvas))
    else if (event.key === '+' || event.key === '=') onView(zoomed(view, ZOOM_STEP))
    else if (event.key === '-') onView(zoomed(view, 1 / ZOOM_STEP))
    else if (event.key === '0' || event.code === 'Digit0') onView(null)
    else if (event.key === 'Enter' && region) props.onDone()
    else if (event.key === 'Escape' && region) onRegion?.(null)
    else return
    event.preventDefault()
  }

  const percent = (fraction: number): string => `${fraction * 100}%`
  return (
    <section
      ref={stage}
      className={props.isMarking ? 'stage marking' : 'stage'}
      aria-label={label}
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it pans and zooms by keyboard
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onLostPointerCapture={() => {
        drag.current = null
      }}
      onKeyDown={onKeyDown}
    >
      <div
        className="stage-canvas"
        style={{
          width: canvas.width * view.scale,
          height: canvas.height * view.scale,
          translate: `${-view.x * view.scale}px ${-view.y * view.scale}px`,
          imageRendering: view.scale >= 2 ? 'pixelated' : undefined,
        }}
      >
        {props.children}
        <div style={{ width: image.width * view.scale, height: image.height * view.scale }}>
          {[...boxes, ...(region ? [{ region }] : [])].map(
            ({ region: { x, y, width, height }, number, isTarget }: Rectangle) => (
              <div
                key={number ?? 0}
                className={number === undefined || isTarget ? 'region active' : 'region'}
                style={{ left: percent(x), top: percent(y), width: percent(width), height: percent(height) }}
              >
                {number !== undefined && <span className="region-number">{number}</span>}
              </div>
            ),
          )}
        </div>
      </div>
    </section>
  )
}
