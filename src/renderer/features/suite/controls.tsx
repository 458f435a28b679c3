import type { Selection } from '#shared/api/comparisons.ts'
import { ControlRow } from './control-row.tsx'
import { TaskReadiness } from './task-readiness.tsx'
import './controls.css'
import { Play, SlidersHorizontal } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { CONTROL_LABELS, type ControlName } from '#shared/model/controls.ts'
import { counted } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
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
    provenance: <Button onClick={() => go({ name: 'queues' })}>Open the queues</Button>,
    'real-results': <Button onClick={() => go({ name: 'runs' })}>Run models</Button>,
  }
  return (
    <Card
      title="Ready for a brief?"
      hint={
        unmet === 0
          ? 'Every control is met.'
          : unmet && `${counted(unmet, 'unmet control keeps', 'unmet controls keep')} a brief at Prototype.`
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
          <ControlRow
            key={control.name}
            title={CONTROL_LABELS[control.name]}
            control={control}
            action={actions[control.name]}
          />
        ))}
      {data && <TaskReadiness suite={suite} />}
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
          description="Where a result is too close to call, this runs the seeds that it still lacks."
          method="controls.planRepeats"
          input={{ suite, only }}
          onClose={close}
        />
      )}
    </Card>
  )
}
