import { createContext, type ReactNode, use, useEffect, useLayoutEffect, useRef, useState } from 'react'
import { finderOf } from '#shared/model/find-text.ts'
import type { Span } from '#shared/model/ledger.ts'
import { withoutTerminalCodes } from '#shared/model/step-text.ts'
import { PaneContext, type SpanAnchor, type Target, usePane } from '../pane/pane.ts'
import { bringIntoView, drawnText, rangesOf, usePaint } from './paint.ts'
import { carry } from './spans.ts'

export interface PassageOf {
  /** `null` for the answer. */
  step: number | null
  part: string
  text: string
}

/** What each passage on the page holds, for turning a selection into an anchor. */
export const passages = new WeakMap<Element, PassageOf>()

/** True inside a passage that something points into, which must then not be cut short. */
export const PointedAt = createContext(false)

/** True where what is pointed at is not in the text as drawn, such as markdown's own marks. */
export const AsWritten = createContext(false)

const MOST_MARKS = 300
// Long enough for the list to finish bringing the step into view.
const SETTLE_MS = 60

function locate({ quote, start }: SpanAnchor, text: string, drawn: string): Span[] {
  const at = carry(quote, start, withoutTerminalCodes(text), drawn)
  return at === undefined ? [] : [{ start: at, end: at + quote.length }]
}

/** A text that can be selected for a note, with its notes and matches marked. */
export function Passage({ step, part, text, children }: PassageOf & { children: ReactNode }): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  const isHere = (place: Target | null): place is SpanAnchor =>
    place?.kind === 'span' && place.step === step && place.part === part
  const noted = (use(PaneContext).notes ?? []).map((note) => note.anchor).filter(isHere)
  const target = usePane((state) => (isHere(state.target) ? state.target : null))
  const query = usePane((state) => state.query)
  const [missed, setMissed] = useState<SpanAnchor>()
  const isMissed = missed === target
  usePaint(
    element,
    target || query || noted.length > 0
      ? (drawn) => ({
          note: noted.flatMap((anchor) => locate(anchor, text, drawn)),
          match: finderOf(query ?? '')(drawn, MOST_MARKS),
          target: target ? locate(target, text, drawn) : [],
        })
      : null,
  )
  useEffect(() => {
    if (!target) return undefined
    const timer = setTimeout(() => {
      const here = element.current
      if (!here) return
      const [span] = locate(target, text, drawnText(here))
      if (span || isMissed) rangesOf(here, [span ?? { start: 0, end: 1 }]).forEach(bringIntoView)
      else setMissed(target)
    }, SETTLE_MS)
    return () => clearTimeout(timer)
  }, [target, text, isMissed])
  useLayoutEffect(() => {
    if (element.current) passages.set(element.current, { step, part, text })
  })
  return (
    <div ref={element} className="passage">
      <PointedAt value={target !== null}>
        <AsWritten value={isMissed}>{children}</AsWritten>
      </PointedAt>
    </div>
  )
}
