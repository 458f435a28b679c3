import { ChevronDown, ChevronsUpDown, ChevronUp, CircleX, UnfoldVertical } from 'lucide-react'
import { memo, type ReactNode, use, useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import { showCount } from '#shared/text/display.ts'
import { kindLabel } from '#shared/text/findings.ts'
import { Failure } from '../../../ui/notice.tsx'
import { type RowsHandle, VirtualRows } from '../../../ui/virtual-list.tsx'
import { useEvidenceActions } from '../pane/actions.ts'
import { ActionButton, NoteCards, TextActions } from '../pane/controls.tsx'
import { PaneContext, stepOf, usePane } from '../pane/pane.ts'
import { useSource, useSteps } from '../pane/source.ts'
import { useEvidence } from '../pane/store.ts'
import { nearestFailure } from '../text/scan.ts'
import { selectFirstWord, useSelecting } from '../text/selection.ts'
import { StepView } from './step-view.tsx'

const ROW_HEIGHT = 110

export function Transcript({ count }: { count: number }): ReactNode {
  const { store, onNote } = use(PaneContext)
  const source = useSource()
  const target = usePane((state) => state.target)
  const areOpen = useEvidence((state) => state.areStepsOpen)
  const root = useRef<HTMLDivElement>(null)
  const list = useRef<RowsHandle>(null)
  const scan = useRef<AbortController>(null)

  const drawn = (step: number): Element | null | undefined =>
    root.current?.querySelector(`[data-index="${step}"]`)
  /** The current step, or the first in view once the reader has scrolled away from it. */
  const here = (): number => {
    const step = list.current?.nearestInView(store.getState().step) ?? 0
    store.setState({ step })
    return step
  }
  const goTo = (step: number): void => {
    scan.current?.abort()
    getSelection()?.removeAllRanges()
    store.setState({ step, target: null })
    list.current?.scrollTo(step, 'start')
    list.current?.focus()
  }
  const move = (by: number): void => goTo(Math.min(count - 1, Math.max(0, here() + by)))
  const setFolds = (step: number, isOpen: boolean): void =>
    store.setState(({ folds }) => ({
      target: null,
      folds: {
        ...Object.fromEntries(Object.entries(folds).filter(([key]) => !key.startsWith(`${step} `))),
        [step]: isOpen,
      },
    }))
  async function goToFailure(direction: 1 | -1): Promise<void> {
    scan.current?.abort()
    scan.current = new AbortController()
    const { signal } = scan.current
    const slow = setTimeout(() => signal.aborted || store.setState({ hint: 'Looking for a failure…' }), 300)
    try {
      const step = await nearestFailure(source, count, here() + direction, direction, signal)
      if (signal.aborted) return
      store.setState({ hint: step === null ? `No ${direction > 0 ? 'later' : 'earlier'} step failed.` : '' })
      if (step === null) return
      setFolds(step, true)
      goTo(step)
    } catch (error) {
      store.setState({ hint: (error as Error).message })
    } finally {
      clearTimeout(slow)
    }
  }
  const selecting = useSelecting(root, {
    start() {
      const step = here()
      if (selectFirstWord(drawn(step))) return
      flushSync(() => setFolds(step, true))
      if (!selectFirstWord(drawn(step))) store.setState({ hint: 'This step has no text.' })
    },
    noteOnWhole: () => onNote?.({ kind: 'step', step: here() }),
  })
  useEvidenceActions({
    ...selecting.actions,
    nextStep: () => move(1),
    previousStep: () => move(-1),
    nextFailure: () => void goToFailure(1),
    previousFailure: () => void goToFailure(-1),
    fold: () => setFolds(here(), Boolean(drawn(here())?.querySelector('[aria-expanded=false]'))),
    layout() {
      store.setState({ folds: {} })
      useEvidence.setState({ areStepsOpen: !areOpen })
    },
  })

  useEffect(() => {
    // Coming back from another tab.
    if (store.getState().step > 0) list.current?.scrollTo(store.getState().step, 'start')
    return () => scan.current?.abort()
  }, [store, list])
  useEffect(() => {
    const step = stepOf(target)
    if (step === null) return
    if (target?.kind === 'step' || list.current?.nearestInView(step) !== step)
      list.current?.scrollTo(step, 'start')
  }, [target, list])

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it hears the keys of the region inside it
    <div ref={root} className="with-bar" onKeyDown={selecting.onKeyDown}>
      <div className="evidence-bar">
        <ActionButton action="previousStep" icon={ChevronUp} label="Previous step" />
        <ActionButton action="nextStep" icon={ChevronDown} label="Next step" />
        <Position count={count} />
        <ActionButton action="nextFailure" icon={CircleX} label="Next failure">
          Next failure
        </ActionButton>
        <ActionButton action="fold" icon={ChevronsUpDown} label="Fold or open this step">
          Fold
        </ActionButton>
        <ActionButton
          action="layout"
          icon={UnfoldVertical}
          label="Open all calls and results"
          pressed={areOpen}
        >
          Open all
        </ActionButton>
        <span className="spacer" />
        <TextActions whole="this step" />
      </div>
      <VirtualRows ref={list} label="Transcript" count={count} rowHeight={ROW_HEIGHT} overscan={2}>
        {(index) => <Row index={index} />}
      </VirtualRows>
    </div>
  )
}

function Position({ count }: { count: number }): ReactNode {
  return (
    <span className="muted small figure">
      Step {showCount(usePane((state) => state.step) + 1)} of {showCount(count)}
    </span>
  )
}

const Row = memo(function Row({ index }: { index: number }): ReactNode {
  const { store, notes = [], findings = [] } = use(PaneContext)
  const steps = useSteps(index, index)
  const step = steps.at(index)
  const isCurrent = usePane((state) => state.step === index)
  const areOpen = useEvidence((state) => state.areStepsOpen)
  if (!step)
    return (
      <div className="section" style={{ minHeight: ROW_HEIGHT }}>
        <Failure error={steps.error} />
      </div>
    )
  return (
    <div
      className="step-row"
      aria-current={isCurrent ? 'step' : undefined}
      onPointerDown={() => store.setState({ step: index })}
    >
      <StepView step={step} index={index} open={areOpen}>
        {findings
          .filter((each) => each.step === index + 1 && each.state !== 'dismissed')
          .map(({ kind }) => (
            <div key={kind}>
              <span className="badge warn">{kindLabel(kind)}</span>
            </div>
          ))}
        <NoteCards notes={notes.filter((note) => stepOf(note.anchor) === index)} />
      </StepView>
    </div>
  )
})
