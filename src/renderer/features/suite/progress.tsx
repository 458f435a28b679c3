import { ArrowRight, Circle, CircleCheck, CircleMinus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { THRESHOLDS } from '#shared/model/controls.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Term } from '../../ui/glossary.tsx'
import { NewQueueDialog } from '../review/new-queue-dialog.tsx'
import type { SuiteDialogProps } from '../tasks/dialogs/dialog-props.ts'
import { SealDialog } from '../tasks/dialogs/holdout-dialogs.tsx'
import { CheckDialog } from '../tasks/dialogs/scoring-dialogs.tsx'

interface Stage {
  name: string
  isDone: boolean
  isNeedless?: boolean
  /** What to do, if it comes next. */
  advice: ReactNode
  action: ReactNode
}

/** How many traces to ask a reviewer for, as the controls do by default. */
const SAMPLE = THRESHOLDS.sampleSize.fallback

function SampleDialog(props: SuiteDialogProps): ReactNode {
  return <NewQueueDialog {...props} filter={{}} limit={SAMPLE} />
}

/** Where the suite stands in the main job, and the one thing to do next. */
export function Progress({ suite }: { suite: SuiteSummary }): ReactNode {
  const standing = useCall('controls.standing', { suite: suite.id }).data
  const unfinished = useCall('queues.list', { suite: suite.id }).data?.find(
    ({ mine }) => mine.done < mine.total,
  )
  const [open, setOpen] = useState<{ Dialog(props: SuiteDialogProps): ReactNode } | null>(null)
  const next = (label: string, onClick: () => void): ReactNode => (
    <Button kind="primary" onClick={onClick}>
      {label}
      <ArrowRight />
    </Button>
  )
  const stages: Stage[] = [
    {
      name: 'Tasks',
      isDone: suite.tasks > 0,
      advice: 'Write tasks, or make them from the history of a repository.',
      action: next('Add tasks', () => go({ name: 'tasks' })),
    },
    {
      name: 'Check',
      isDone: Boolean(standing?.checked),
      isNeedless: suite.tasks > 0 && standing?.checkable === 0,
      advice: 'Check that right answers pass and wrong ones fail, before any model is paid for.',
      action: next('Check the tasks', () => setOpen({ Dialog: CheckDialog })),
    },
    {
      name: 'Seal',
      isDone: suite.seal !== null,
      advice: (
        <>
          A <Term of="seal">seal</Term> shows a buyer that the tasks were fixed before the run.
        </>
      ),
      action: next('Seal the tasks', () => setOpen({ Dialog: SealDialog })),
    },
    {
      name: 'Run',
      isDone: suite.traces > 0,
      advice: 'Run the models that you are choosing between, or import their results.',
      action: next('Run models', () => go({ name: 'runs' })),
    },
    {
      name: 'Review',
      isDone: suite.graded > 0 && suite.graded >= Math.min(SAMPLE, suite.traces),
      advice: `Grade a random sample of ${Math.min(SAMPLE, suite.traces)}, to see whether the scores can be trusted.`,
      action: unfinished
        ? next('Go on reviewing', () => go({ name: 'desk', queue: unfinished.id }))
        : next('Review a sample', () => setOpen({ Dialog: SampleDialog })),
    },
    {
      name: 'Brief',
      isDone: Boolean(standing?.briefs),
      advice: 'Add your own words to the figures, and sign.',
      action: next('Write the brief', () => go({ name: 'brief' })),
    },
  ]
  // A stage that was passed over, as an import passes over the check and the seal, is not asked for again.
  const at = stages.findLastIndex(({ isDone, isNeedless }) => isDone || isNeedless) + 1
  const current = stages[at] ?? {
    advice: 'A brief is signed.',
    action: next('See the issued briefs', () => go({ name: 'issued' })),
  }
  return (
    <section className="card section row wrapping" aria-label="Progress">
      <ol className="job-stages">
        {stages.map(({ name, isDone }, index) => (
          <li key={name} aria-current={index === at ? 'step' : undefined}>
            {isDone ? (
              <CircleCheck className="good" aria-label="Done" />
            ) : index < at ? (
              <CircleMinus aria-label="Passed over" />
            ) : (
              <Circle />
            )}
            {name}
          </li>
        ))}
      </ol>
      <p className="muted spacer">{standing && current.advice}</p>
      {standing && current.action}
      {open && <open.Dialog suite={suite} onClose={() => setOpen(null)} />}
    </section>
  )
}
