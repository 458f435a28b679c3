import { ChevronLeft, ChevronRight, Pause, Play, RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Grading, Playback, Recorded } from '#shared/model/playback.ts'
import type { Step } from '#shared/model/trace.ts'
import { showCount } from '#shared/text/display.ts'
import { Button } from '../../../ui/button.tsx'
import { Loaded } from '../../../ui/loaded.tsx'
import { Failure } from '../../../ui/notice.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
import { ReplayDialog } from '../../runs/replay-dialog.tsx'
import { useEvidenceActions } from '../pane/actions.ts'
import { useEvidencePart, useSteps, type ViewedTrace } from '../pane/source.ts'
import { Patch } from '../patch/patch-view.tsx'
import { StepView } from '../transcript/step-view.tsx'
import { GradingNotes, Log } from './grading.tsx'
import { Panel } from './panel.tsx'
import { type Position, usePosition } from './use-position.ts'

// How far back the latest test output is looked for.
const LOOK_BACK = 200

/** Plays from the record alone, so it needs no sandbox. */
export function Scrubber({ trace }: { trace: ViewedTrace }): ReactNode {
  return (
    <Loaded query={useEvidencePart('playback')}>{(recorded) => <Stage trace={trace} {...recorded} />}</Loaded>
  )
}

function Stage({
  trace: { traceId, stepCount },
  playback,
  grading,
  replayable,
}: Recorded & { trace: ViewedTrace }): ReactNode {
  // Grading follows the last step.
  const last = playback && grading ? stepCount : stepCount - 1
  const position = usePosition(last)
  const { at, moveTo } = position
  const [isChecking, setChecking] = useState(false)
  const steps = useSteps(playback ? at - LOOK_BACK : at, Math.min(at + 1, stepCount - 1))
  useEvidenceActions({ nextStep: () => moveTo(at + 1), previousStep: () => moveTo(at - 1) })
  const graded = at === stepCount ? grading : null
  const step = steps.at(at)
  const place = graded ? 'Grading' : `Step ${showCount(at + 1)} of ${showCount(stepCount)}`
  return (
    <div className={`scrubber ${playback ? '' : 'steps-only'}`}>
      <header className="stack tight">
        <div className="row">
          <Controls position={position} last={last} place={place} />
          {replayable && (
            <Button icon={RotateCcw} onClick={() => setChecking(true)}>
              Replay and compare
            </Button>
          )}
        </div>
        {replayable && playback?.byAgent && (
          <p className="muted small">
            An agent made these steps. A replay reads its responses and grades its patch again, without
            running the agent.
          </p>
        )}
        {!replayable && !playback && (
          <p className="muted small">
            An imported trace can be stepped through, but not replayed. Its files were not recorded step by
            step.
          </p>
        )}
      </header>
      <Panel title={place} wide={!playback}>
        <ScrollRegion key={at} label="This step">
          <Failure error={steps.error} />
          {graded ? (
            <div className="section stack">
              <p>The patch was applied to a fresh copy, and the hidden tests were run there.</p>
              <GradingNotes grading={graded} />
            </div>
          ) : (
            step && <StepView step={step} open />
          )}
        </ScrollRegion>
      </Panel>
      {playback && <Output at={at} graded={graded} playback={playback} stepAt={steps.at} />}
      {playback && <Workspace at={at} playback={playback} />}
      {isChecking && <ReplayDialog traceId={traceId} onClose={() => setChecking(false)} />}
    </div>
  )
}

function Controls({
  position: { at, isPlaying, moveTo, toggle },
  last,
  place,
}: {
  position: Position
  last: number
  place: string
}): ReactNode {
  return (
    <>
      <Button
        kind="primary"
        icon={isPlaying ? Pause : Play}
        aria-label={isPlaying ? 'Pause' : 'Play'}
        onClick={toggle}
      />
      <Button kind="quiet" icon={ChevronLeft} aria-label="Previous step" onClick={() => moveTo(at - 1)} />
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={place}
        min={0}
        max={last}
        value={at}
        onChange={(event) => moveTo(event.target.valueAsNumber)}
      />
      <Button kind="quiet" icon={ChevronRight} aria-label="Next step" onClick={() => moveTo(at + 1)} />
    </>
  )
}

interface OutputProps {
  at: number
  graded: Grading | null
  playback: Playback
  stepAt(index: number): Step | undefined
}

function Output({ at, graded, playback, stepAt }: OutputProps): ReactNode {
  const isOutput = (index: number): boolean =>
    stepAt(index)?.tool === 'run' || (playback.attempts?.some(({ step }) => step + 1 === index) ?? false)
  const from = Array.from({ length: Math.min(at + 1, LOOK_BACK) }, (_, back) => at - back).find(isOutput)
  const text = graded ? graded.log : from === undefined ? undefined : stepAt(from)?.text
  return (
    <Panel
      title={
        graded
          ? 'Output of the hidden tests'
          : from === undefined
            ? 'Test output'
            : `Test output, from step ${from + 1}`
      }
    >
      <Log
        key={graded ? 'graded' : from}
        text={text || (graded ? 'No test was run.' : 'Nothing has been run yet.')}
      />
    </Panel>
  )
}

function Workspace({ at, playback }: { at: number; playback: Playback }): ReactNode {
  const change = playback.changes.findLast(({ step }) => step <= at)
  return (
    <Panel wide title={change ? `Workspace, last changed at step ${change.step + 1}` : 'Workspace'}>
      {change?.patch ? (
        <Patch patch={change.patch} />
      ) : (
        <p className="section muted">No file differs from the task's.</p>
      )}
    </Panel>
  )
}
