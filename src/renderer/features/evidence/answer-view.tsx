import { type ReactNode, use, useRef } from 'react'
import type { LedgerRow, Span } from '#shared/model/ledger.ts'
import { Highlighted } from '../../ui/highlighted.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { useEvidenceActions } from './pane/actions.ts'
import { NoteCards, TextActions } from './pane/controls.tsx'
import { PaneContext } from './pane/pane.ts'
import type { ViewedTrace } from './pane/source.ts'
import { useEvidence } from './pane/store.ts'
import { Passage, PointedAt } from './text/passage.tsx'
import { selectFirstWord, useSelecting } from './text/selection.ts'

const SCROLL_STEP = 120

/** The row that the reviewer picked, else the first that lost points, which is what they came to see. */
export function useHighlightedRow(ledger: LedgerRow[]): LedgerRow | undefined {
  const check = useEvidence((state) => state.check)
  const spanned = ledger.filter((row) => row.span)
  return spanned.find((row) => row.check === check) ?? spanned.find((row) => row.earned === 0) ?? spanned[0]
}

export function AnswerView({ trace: { packet, output, ledger = [] } }: { trace: ViewedTrace }): ReactNode {
  const { store, notes = [], onNote, onExcerpt } = use(PaneContext)
  const row = useHighlightedRow(ledger)
  const region = useRef<HTMLElement>(null)
  const selecting = useSelecting(region, {
    start: () => selectFirstWord(region.current) || store.setState({ hint: 'The answer has no text.' }),
    noteOnWhole: () => onNote?.({ kind: 'trace' }),
  })
  useEvidenceActions({
    ...selecting.actions,
    nextStep: () => region.current?.scrollBy(0, SCROLL_STEP),
    previousStep: () => region.current?.scrollBy(0, -SCROLL_STEP),
  })
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the region inside it
    <div className="with-bar" onKeyDown={selecting.onKeyDown}>
      <div className={onNote || onExcerpt ? 'evidence-bar' : undefined}>
        <span className="spacer" />
        <TextActions whole="the trace" />
      </div>
      <ScrollRegion ref={region} label="Answer">
        <div className="page stack loose">
          {packet.prompt && (
            <div className="stack tight">
              <h2>Prompt</h2>
              <LongText text={packet.prompt.trim()} limit={700} />
            </div>
          )}
          <div className="stack tight">
            <h2>Answer</h2>
            <Passage step={null} part="text" text={output ?? ''}>
              <Answer text={output ?? ''} span={row?.span} />
            </Passage>
            {row && (
              <p className="muted small wrap">The highlighted text decided this check: {row.description}</p>
            )}
            <NoteCards notes={notes.filter(({ anchor }) => anchor.kind === 'span' && anchor.step === null)} />
          </div>
        </div>
      </ScrollRegion>
    </div>
  )
}

function Answer({ text, span }: { text: string; span: Span | undefined }): ReactNode {
  return <Highlighted text={text} span={span} whole={use(PointedAt)} />
}
