import type { Selection } from '#shared/api/comparisons.ts'
import { controlState } from '#shared/model/controls.ts'
import './controls.css'
import { Check, Play, SlidersHorizontal, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { CONTROL_LABELS, type Control, type ControlName, type Culprits } from '#shared/model/controls.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { go, showTraces } from '../../app/navigation.ts'
import { useJobCall } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ProposedRunDialog } from '../audit/proposed-run-dialog.tsx'
import { ThresholdsDialog } from './thresholds-dialog.tsx'

const IDS_LISTED = 100

export function ControlsCard({ suite, only }: { suite: string; only: Selection }): ReactNode {
  const report = useJobCall('controls.read', { suite, only, mostIds: IDS_LISTED })
  const [dialog, setDialog] = useState<'thresholds' | 'repeats' | null>(null)
  const close = (): void => setDialog(null)
  const { data } = report
  const unmet = data?.controls.filter(({ met }) => !met).length
  const newTask = <Button onClick={() => go({ name: 'task-editor', task: null })}>Write a task</Button>
  const actions: Record<ControlName, ReactNode> = {
    freshness: newTask,
    leakage: newTask,
    repeats: (
      <Button icon={Play} onClick={() => setDialog('repeats')}>
        Start the missing runs
      </Button>
    ),
    retirement: <Button onClick={() => go({ name: 'audit' })}>Open the audit</Button>,
    provenance: <Button onClick={() => showTraces({})}>Open the traces</Button>,
    'real-results': <Button onClick={() => go({ name: 'runs' })}>Run models</Button>,
  }
  return (
    <Card
      title="What stands between this suite and a brief"
      hint={
        unmet === 0
          ? 'Every control is met.'
          : unmet && `${counted(unmet, 'unmet control keeps', 'unmet controls keep')} it at Prototype.`
      }
      action={
        <Button
          kind="quiet"
          icon={SlidersHorizontal}
          disabled={!data}
          onClick={() => setDialog('thresholds')}
        >
          Thresholds
        </Button>
      }
      flush
    >
      {data?.controls
        .toSorted((a, b) => Number(a.met) - Number(b.met))
        .map((control) => (
          <ControlRow key={control.name} control={control} action={actions[control.name]} />
        ))}
      {(!data || data.warnings.length > 0) && (
        <div className="section">
          {data && <Notice tone="warn">{data.warnings.join('\n')}</Notice>}
          {!data && !report.error && <JobProgress tracked={report.tracked} label="Checking the controls" />}
          <Failure error={report.error} />
        </div>
      )}
      {dialog === 'thresholds' && data && (
        <ThresholdsDialog suite={suite} thresholds={data.thresholds} onClose={close} />
      )}
      {dialog === 'repeats' && (
        <ProposedRunDialog
          title="Start the missing runs"
          description="Only the seeds that close results lack are run."
          method="controls.planRepeats"
          input={{ suite, only }}
          onClose={close}
        />
      )}
    </Card>
  )
}

function ControlRow({ control, action }: { control: Control; action: ReactNode }): ReactNode {
  const { name, met, applies, summary, mend, culprits } = control
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for a form's inputs
    <div className="control" role="group" aria-label={CONTROL_LABELS[name]}>
      <h3>{CONTROL_LABELS[name]}</h3>
      <span className={`badge ${applies ? (met ? 'good' : 'warn') : ''}`}>
        {applies && (met ? <Check /> : <X />)}
        {controlState(control)}
      </span>
      <div className="stack tight">
        <p className={met ? 'muted' : undefined}>
          {summary} <strong>{mend}</strong>
        </p>
        <div className="culprits">
          {culprits.map((each) => (
            <CulpritList key={each.what} {...each} />
          ))}
        </div>
      </div>
      {!met && action}
    </div>
  )
}

function CulpritList({ what, kind, ids, unlisted = 0 }: Culprits): ReactNode {
  const [isOpen, setOpen] = useState(false)
  const open = (id: string): void =>
    go(kind === 'task' ? { name: 'task', task: id, tab: 'audit' } : { name: 'trace', traceId: id })
  return (
    <details className="small" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="muted wrap">
        {what}: {counted(ids.length + unlisted, kind)}
      </summary>
      {isOpen && (
        <div className="spread">
          {ids.map((id) => (
            <button key={id} type="button" className="link wrap" onClick={() => open(id)}>
              {id}
            </button>
          ))}
          {unlisted > 0 && (
            <span className="muted">And {showCount(unlisted)} more, which the command line lists.</span>
          )}
        </div>
      )}
    </details>
  )
}
