import './images.css'
import { ChevronLeft, ChevronRight, ImageOff, Pin, SquareDashed } from 'lucide-react'
import { type ReactNode, use, useEffect, useEffectEvent, useRef, useState } from 'react'
import type { Note } from '#shared/model/note.ts'
import { Empty } from '../../../ui/empty.tsx'
import { Select } from '../../../ui/field.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
import { useEvidenceActions } from '../pane/actions.ts'
import { ActionButton, NoteButton, NoteCards } from '../pane/controls.tsx'
import { PaneContext, type Target, usePane } from '../pane/pane.ts'
import { Comparison, type Marking, MODES, type Mode } from './image-comparison.tsx'
import { Filmstrip } from './image-filmstrip.tsx'
import { type Frame, isStored } from './image-frames.ts'
import type { Rectangle } from './image-stage.tsx'

const MODE_NAMES = Object.keys(MODES) as Mode[]
const MIDDLE = { x: 0.4, y: 0.4, width: 0.2, height: 0.2 }
const WHOLE = { x: 0, y: 0, width: 1, height: 1 }
const HOW_TO_MARK = 'Drag, or move the box with arrows and size it with Shift. Enter adds the note; Esc ends.'

function isOn(place: Target | null, frame: Frame | undefined): boolean {
  return place?.kind === 'region' && isStored(frame) && place.blob === frame.image.blob
}

export function Gallery({ frames }: { frames: Frame[] }): ReactNode {
  const { store, keys, notes = [], onNote } = use(PaneContext)
  const target = usePane((state) => state.target)
  const [chosen, setChosen] = useState(frames[1]?.isAfter ? 1 : 0)
  const [pinned, setPinned] = useState<number | null>(null)
  const [chosenMode, setMode] = useState<Mode | null>(null)
  const [marking, setMarking] = useState<Marking | null>(null)
  const root = useRef<HTMLDivElement>(null)

  const current = Math.min(chosen, frames.length - 1)
  const frame = frames[current] as Frame
  const isPinnedElsewhere = pinned !== null && pinned !== current
  const other = frames[isPinnedElsewhere ? pinned : current - 1]
  // The frame before a page's "before" is another page, and no use to compare.
  const canCompare = isStored(other) && (isPinnedElsewhere || !frames[current + 1]?.isAfter)
  const mode = canCompare
    ? (chosenMode ?? (frame.isAfter || isPinnedElsewhere ? 'side' : 'single'))
    : 'single'
  const base = mode !== 'single' && isStored(other) ? other : undefined
  const shown = notes.filter(({ anchor }) => isOn(anchor, frame) || (mode === 'side' && isOn(anchor, base)))

  const mark = (next: Marking | null): void => {
    setMarking(next)
    store.setState({ hint: next ? HOW_TO_MARK : '' })
  }
  const choose = (index: number): void => {
    mark(null)
    setChosen(Math.min(frames.length - 1, Math.max(0, index)))
  }
  const focusStage = (): void => root.current?.querySelector<HTMLElement>('.stage:last-child')?.focus()
  const note = (): void => {
    if (marking) onNote?.({ kind: 'region', blob: marking.blob, ...marking.region })
    else onNote?.(isStored(frame) ? { kind: 'region', blob: frame.image.blob, ...WHOLE } : { kind: 'trace' })
    mark(null)
  }
  useEvidenceActions({
    nextStep: () => choose(current + 1),
    previousStep: () => choose(current - 1),
    fold: () => setPinned(pinned === current || !isStored(frame) ? null : current),
    layout: () =>
      canCompare && setMode(MODE_NAMES[(MODE_NAMES.indexOf(mode) + 1) % MODE_NAMES.length] as Mode),
    select() {
      mark(isStored(frame) && onNote && !marking ? { blob: frame.image.blob, region: MIDDLE } : null)
      focusStage()
    },
    note,
  })
  const goTo = useEffectEvent((place: Target | null) => {
    const index = frames.findIndex((each) => isOn(place, each))
    if (index >= 0) choose(index)
  })
  useEffect(() => goTo(target), [target])

  const boxesOn = (blob: string): Rectangle[] =>
    shown.flatMap(({ anchor }: Note, index) =>
      anchor.kind === 'region' && anchor.blob === blob
        ? [{ region: anchor, number: index + 1, isTarget: JSON.stringify(anchor) === JSON.stringify(target) }]
        : [],
    )
  return (
    <div ref={root} className="gallery">
      <div className="evidence-bar">
        <ActionButton action="previousStep" icon={ChevronLeft} label="Previous image" />
        <ActionButton action="nextStep" icon={ChevronRight} label="Next image" />
        <Select<Mode>
          aria-label="Comparison"
          value={mode}
          options={MODE_NAMES.slice(0, canCompare ? undefined : 1).map(
            (name) => [name, MODES[name]] as const,
          )}
          onChange={setMode}
        />
        {keys?.layout && <kbd aria-hidden title="Next comparison" data-key={keys.layout} />}
        <ActionButton
          action="fold"
          icon={Pin}
          label="Pin, to compare other images with this one"
          pressed={pinned === current}
          disabled={frames.length < 2}
        >
          Pin
        </ActionButton>
        <span className="spacer" />
        {onNote && (
          <ActionButton action="select" icon={SquareDashed} label="Mark a region" pressed={marking !== null}>
            Region
          </ActionButton>
        )}
        <NoteButton on={marking ? 'the region' : 'this image'} />
      </div>
      {isStored(frame) ? (
        <Comparison {...{ frame, base, mode, marking, boxesOn }} onMark={onNote && mark} onDone={note} />
      ) : (
        <Empty icon={ImageOff} title={frame.label}>
          {frame.image?.kind === 'absent'
            ? `This image is not in the log, and was not fetched: ${frame.image.reference}`
            : 'This page could not be photographed.'}
        </Empty>
      )}
      <div className="image-notes">
        {shown.length > 0 && (
          <ScrollRegion label="Notes on this image">
            <NoteCards notes={shown} numbered />
          </ScrollRegion>
        )}
      </div>
      <Filmstrip
        {...{ frames, current, pinned }}
        hasNotes={(each) => notes.some(({ anchor }) => isOn(anchor, each))}
        onChoose={choose}
      />
    </div>
  )
}
