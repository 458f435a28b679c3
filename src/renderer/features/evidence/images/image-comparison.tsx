import { Scan, ZoomIn, ZoomOut } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { showCount } from '#shared/text/display.ts'
import { Button } from '../../../ui/button.tsx'
import { Failure } from '../../../ui/notice.tsx'
import { ToolButton } from '../pane/controls.tsx'
import type { StoredFrame } from './image-frames.ts'
import { fitted, type Region, type Size, type View, zoomed } from './image-geometry.ts'
import { Divider, Marked } from './image-layers.tsx'
import { useDifference, useImage } from './image-loading.ts'
import type { PixelDifference } from './image-pixels.ts'
import { type Rectangle, Stage, ZOOM_STEP } from './image-stage.tsx'

export const MODES = { single: 'One image', side: 'Side by side', slider: 'Slider', difference: 'Difference' }
export type Mode = keyof typeof MODES

export interface Marking {
  blob: string
  region: Region
}

interface Props {
  frame: StoredFrame
  /** What it is compared against, in every mode but `single`. */
  base: StoredFrame | undefined
  mode: Mode
  marking: Marking | null
  boxesOn(blob: string): Rectangle[]
  onMark?(marking: Marking | null): void
  onDone(): void
}

export function Comparison({ frame, base, mode, marking, boxesOn, onMark, onDone }: Props): ReactNode {
  const afterQuery = useImage(frame.image.blob)
  const beforeQuery = useImage(base?.image.blob)
  const after = afterQuery.data
  const before = beforeQuery.data
  const [room, setRoom] = useState<Size>({ width: 0, height: 0 })
  const [chosen, setChosen] = useState<{ view: View; canvas: Size } | null>(null)
  const [divider, setDivider] = useState(50)
  const [ignoreFaint, setIgnoreFaint] = useState(false)
  const difference = useDifference(
    mode === 'difference' && before && after ? [before, after] : null,
    ignoreFaint,
  )
  const error = afterQuery.error ?? beforeQuery.error
  if (!after || (base && !before) || error)
    return (
      <div className="empty" aria-busy={!error}>
        <Failure error={error} />
      </div>
    )

  const canvas = {
    width: Math.max(after.width, before?.width ?? 0),
    height: Math.max(after.height, before?.height ?? 0),
  }
  // A zoom holds from one image to the next of the same size, so that a detail can be followed.
  const isKept = chosen?.canvas.width === canvas.width && chosen.canvas.height === canvas.height
  const view = isKept ? chosen.view : fitted(canvas, room)
  const setView = (next: View | null): void => setChosen(next && { view: next, canvas })
  const scaled = ({ width, height }: Size): Size => ({
    width: width * view.scale,
    height: height * view.scale,
  })
  const picture = ({ label }: StoredFrame, image: HTMLImageElement): ReactNode => (
    <img src={image.src} alt={label} style={scaled(image)} draggable={false} />
  )
  const stage = ({ label, image: { blob } }: StoredFrame, image: Size, content: ReactNode): ReactNode => (
    <Stage
      {...{ label, canvas, image, view, onDone }}
      boxes={boxesOn(blob)}
      region={marking?.blob === blob ? marking.region : null}
      isMarking={marking !== null}
      onView={setView}
      onRoom={setRoom}
      onRegion={onMark && ((region) => onMark(region && { blob, region }))}
    >
      {content}
    </Stage>
  )
  const caption = ({ label }: StoredFrame, { width, height }: Size): ReactNode => (
    <p className="clip small">
      <strong>{label}</strong> <span className="muted">{`${width} × ${height}`}</span>
    </p>
  )
  return (
    <div className="comparison">
      <div className="captions columns">
        {base && before && caption(base, before)}
        {caption(frame, after)}
      </div>
      <div className="stages">
        {mode === 'side' && base && before && stage(base, before, picture(base, before))}
        {stage(
          frame,
          after,
          <>
            {mode !== 'difference' && picture(frame, after)}
            {mode === 'slider' && base && before && (
              <>
                {' '}
                <div className="before-part" style={{ width: `${divider}%` }}>
                  {picture(base, before)}
                </div>
                <Divider percent={divider} onMove={setDivider} />
              </>
            )}
            {mode === 'difference' && difference.data && (
              <Marked difference={difference.data} size={scaled(canvas)} />
            )}
          </>,
        )}
      </div>
      <div className="evidence-bar">
        {mode === 'slider' && (
          <input
            type="range"
            className="spacer"
            aria-label="Divider"
            value={divider}
            onChange={(event) => setDivider(event.target.valueAsNumber)}
          />
        )}
        {mode === 'difference' && (
          <>
            <span role="status" className={difference.error ? 'small bad' : 'small'}>
              {difference.error?.message ??
                (difference.data ? describe(difference.data, ignoreFaint) : 'Comparing…')}
            </span>
            <label className="choice small">
              <input
                type="checkbox"
                checked={ignoreFaint}
                onChange={(event) => setIgnoreFaint(event.target.checked)}
              />
              Ignore faint changes
            </label>
          </>
        )}
        {mode !== 'slider' && <span className="spacer" />}
        <ToolButton
          icon={ZoomOut}
          label="Zoom out"
          shortcut="-"
          onClick={() => setView(zoomed(view, 1 / ZOOM_STEP))}
        />
        <Button kind="quiet" title="Actual size" onClick={() => setView(zoomed(view, 1 / view.scale))}>
          <span className="figure">{Math.round(view.scale * 100)}%</span>
        </Button>
        <ToolButton
          icon={ZoomIn}
          label="Zoom in"
          shortcut="+"
          onClick={() => setView(zoomed(view, ZOOM_STEP))}
        />
        <ToolButton icon={Scan} label="Fit" shortcut="0" onClick={() => setView(null)} />
      </div>
    </div>
  )
}

function describe({ differing, compared }: PixelDifference, ignoreFaint: boolean): string {
  if (differing === 0) return ignoreFaint ? 'No pixel differs clearly' : 'No pixel differs'
  const share = (100 * differing) / compared
  return `${showCount(differing)} of ${showCount(compared)} pixels differ (${share < 0.01 ? 'under 0.01' : share.toFixed(2)}%)`
}
