import { Pause, Play, RotateCcw } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RunState, RunSummary } from '#shared/api/runs.ts'
import { counted, showCost, showCount, showDuration } from '#shared/text/display.ts'
import { showSpend } from '#shared/text/run-summaries.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { NumberField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { execute, useExecution } from './execution.ts'
import { RunGrid } from './run-grid.tsx'

const TONES: Record<RunState, string> = {
  running: '',
  finished: 'good',
  paused: 'warn',
  interrupted: 'warn',
  cancelled: '',
}

export function StateBadge({ state }: { state: RunState }): ReactNode {
  return <span className={`badge ${TONES[state]}`}>{state}</span>
}

export function RunView({ run }: { run: RunSummary }): ReactNode {
  const retries = useCall('runs.retries', { run: run.run }).data ?? []
  const { error, started } = useExecution()
  const state = started.includes(run.run) && run.state !== 'finished' ? 'running' : run.state
  const stop = useAction('runs.stop')
  const rerun = useAction('runs.rerunErrors')
  const [capUsd, setCapUsd] = useState(run.capUsd)
  const canResume = state === 'paused' || state === 'interrupted'
  const isOver = state === 'finished' || state === 'cancelled'
  const isUnfinishedRerun = run.rerunOf !== null && state === 'cancelled'
  const isStopping = stop.isSuccess || run.pauseWaitsFor !== null
  const resume = (): void => {
    stop.reset()
    void execute({ run: run.run, capUsd })
  }
  return (
    <ScrollRegion label={`Run ${run.run}`}>
      <div className="page stack">
        <header className="row">
          <h1>Run {run.run}</h1>
          <StateBadge state={state} />
          <span className="muted spacer clip">
            {[
              run.rerunOf && `The errors of run ${run.rerunOf}`,
              `${counted(run.concurrency, 'call')} at once`,
              run.judge && `judged by ${run.judge}`,
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
          {state === 'running' && (
            <Button
              icon={Pause}
              disabled={isStopping}
              onClick={() => stop.mutate({ run: run.run, how: 'pause' })}
            >
              {isStopping ? 'Stopping…' : 'Pause'}
            </Button>
          )}
          {canResume && (
            <Button kind="primary" icon={Play} onClick={resume}>
              Resume
            </Button>
          )}
          {!isOver && (
            <ConfirmButton
              question={`Cancel run ${run.run}?`}
              effect="Finished attempts are kept, and those under way are lost. A cancelled run can't be resumed, but a paused one can."
              verb="Cancel it for good"
              onConfirm={() => stop.mutate({ run: run.run, how: 'cancel' })}
            >
              Cancel the run
            </ConfirmButton>
          )}
          {isOver && (run.errors > 0 || isUnfinishedRerun) && run.rerunBy === null && (
            <Button icon={RotateCcw} onClick={() => rerun.mutate({ run: run.run }, { onSuccess: execute })}>
              {isUnfinishedRerun ? 'Rerun the rest' : `Rerun ${counted(run.errors, 'error')}`}
            </Button>
          )}
        </header>
        <progress aria-label="Progress" value={run.done} max={run.total} />
        <p className="spread" role="status">
          <span>
            <strong>{showCount(run.done)}</strong> of {showCount(run.total)} done
            {run.judge && ', counting answers and verdicts'}
          </span>
          <span>
            <strong>{showCount(run.passed)}</strong> passed
          </span>
          <span className={run.errors > 0 ? 'warn' : undefined}>{counted(run.errors, 'error')}</span>
          <span>{counted(run.retries, 'retry', 'retries')}</span>
          <span>
            Spent: {showSpend(run)}
            {run.capUsd !== null &&
              `. Counted against the cap of ${showCost(run.capUsd)}: ${showCost(run.chargedUsd)}`}
          </span>
        </p>
        <Failure error={error ?? stop.error ?? rerun.error} />
        {run.pauseWaitsFor !== null && (
          <Notice>
            The run pauses once{' '}
            {run.pauseWaitsFor > 0
              ? counted(run.pauseWaitsFor, 'attempt under way has', 'attempts under way have')
              : 'the judge has'}{' '}
            had an answer, so that what was paid for is kept. An agent finishes its whole attempt. Cancelling
            the run stops at once.
          </Notice>
        )}
        {state === 'interrupted' && (
          <Notice tone="warn">
            Its process ended before it finished. Nothing that was stored is lost, and it can be resumed.
          </Notice>
        )}
        {state !== 'running' && run.reasons.length > 0 && (
          <Notice tone="warn">{run.reasons.join('\n')}</Notice>
        )}
        {canResume && run.capUsd !== null && (
          <div style={{ width: 200 }}>
            <NumberField
              label="Cap on resuming, in $"
              placeholder="No cap"
              initial={run.capUsd}
              onChange={setCapUsd}
            />
          </div>
        )}
        {run.models.length > 0 && <RunGrid run={run} />}
        {retries.length > 0 && (
          <Card
            title="Retries"
            hint="A retry never counts against a model. The server's own words are on each trace's Calls tab."
          >
            <PlacedMessages
              title={retries.length < run.retries ? `The latest ${retries.length}` : 'Newest first'}
              messages={retries.map(({ task, model, attempt, cause, delayMs, at }) => [
                `${at.slice(11, 23)} UTC, ${model} on ${task}, attempt ${attempt}`,
                `${cause}; waited ${showDuration(delayMs)}`,
              ])}
            />
          </Card>
        )}
      </div>
    </ScrollRegion>
  )
}
