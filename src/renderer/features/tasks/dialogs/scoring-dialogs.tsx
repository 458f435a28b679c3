import type { ReactNode } from 'react'
import { TRIAL_COLUMNS, trialCells } from '#shared/text/acceptance-summaries.ts'
import { showScore } from '#shared/text/display.ts'
import { checkSummary, rescoringSummary } from '#shared/text/suite-summaries.ts'
import { Notice } from '../../../ui/notice.tsx'
import { PlacedMessages } from '../../../ui/placed-messages.tsx'
import { JobDialog } from '../../jobs/job-dialog.tsx'
import type { SuiteDialogProps } from './dialog-props.ts'

export function CheckDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  return (
    <JobDialog
      title="Check the tasks"
      description="Tries each task's sample answers or solutions, and looks for accidental passes, flaky tests, leaks, and holdouts that resemble a public task."
      verb="Check"
      method="suites.check"
      input={{ suite: suite.id }}
      onClose={onClose}
      result={(report) => (
        <>
          <Notice tone={report.ok ? 'good' : 'bad'}>{checkSummary(report)}</Notice>
          <PlacedMessages
            title="Findings"
            messages={report.findings.map(({ task, severity, message }) => [`${task}, ${severity}`, message])}
          />
          <PlacedMessages
            title="Solutions"
            messages={report.trials
              .map(trialCells)
              .map(([task = '', ...cells]) => [
                task,
                cells.map((cell, index) => `${TRIAL_COLUMNS[index + 1]}: ${cell}`).join(' · '),
              ])}
          />
          <PlacedMessages
            title="Sample scores"
            messages={[...Map.groupBy(report.samples, (sample) => sample.task)].map(([task, samples]) => [
              task,
              samples
                .map(({ kind, range }) => `${kind} ${[...new Set(range.map(showScore))].join(' to ')}`)
                .join(' · '),
            ])}
          />
        </>
      )}
    />
  )
}

export function ScoreDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  return (
    <JobDialog
      title="Score the stored answers"
      description="Runs the suite's checks on every trace's output, and its tests on every patch. No model is called, and each trace keeps its earlier ledger."
      verb="Score"
      method="suites.score"
      input={{ suite: suite.id }}
      onClose={onClose}
      result={(report) => (
        <Notice tone={report.faults + report.errors.length > 0 ? 'warn' : 'good'}>
          {rescoringSummary(report)}
        </Notice>
      )}
    />
  )
}
