import { type ReactNode, useState } from 'react'
import type { DecisionKind, TaskAudit } from '#shared/model/audit.ts'
import { dossierSummary } from '#shared/text/audit-summaries.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { AreaField, Form, SelectField, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { SealedNotice } from '../tasks/sealed-notice.tsx'

interface Props {
  suite: string
  audit: TaskAudit
  onClose(): void
}

const EFFECTS: Record<DecisionKind, [label: string, effect: string]> = {
  keep: ['Keep', 'This answers a proposal to retire it, and brings a retired task back.'],
  revise: ['Revise', 'Edit it next, then rerun strong models here to compare before with after.'],
  relabel: ['Relabel', 'It gets a new version with the new difficulty.'],
  retire: ['Retire', 'It no longer counts in any score. Its history is kept.'],
}

export function DecideDialog({ suite, audit, onClose }: Props): ReactNode {
  const [decision, setDecision] = useState<DecisionKind>('keep')
  const [reason, setReason] = useState('')
  const [label, setLabel] = useState('')
  const decide = useAction('audit.decide')
  const difficulty = decision === 'relabel' ? label : undefined
  return (
    <Dialog
      title="Decide on this task"
      description="The decision goes on its chain. The reason stays in the vault."
      onClose={onClose}
    >
      <Form
        onSubmit={() =>
          decide.mutate({ suite, task: audit.task, decision, reason, difficulty }, { onSuccess: onClose })
        }
      >
        {decision !== 'keep' && <SealedNotice suite={suite} />}
        <SelectField
          label="Decision"
          hint={EFFECTS[decision][1]}
          value={decision}
          onChange={setDecision}
          options={Object.entries(EFFECTS).map(([kind, [name]]) => [kind as DecisionKind, name])}
        />
        {decision === 'relabel' && (
          <TextField
            label="New difficulty"
            hint={`Usually easy, medium or hard. It is ${audit.difficulty ?? 'unlabelled'} now.`}
            required
            value={label}
            onChange={setLabel}
          />
        )}
        <AreaField label="Reason" value={reason} onChange={setReason} />
        <Failure error={decide.error} />
        <div className="row end">
          <Button type="submit" kind="primary" disabled={reason.trim() === '' || decide.isPending}>
            Record the decision
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}

export function DossierDialog({ suite, audit: { task, split }, onClose }: Props): ReactNode {
  const [to, setTo] = useState('')
  const [out, setOut] = useChosenPath(`${task.replace(/[^\w.-]+/g, '-')}-dossier`)
  const isHoldout = split === 'holdout'
  return (
    <JobDialog
      title="Sign a dossier"
      description={`It holds the task's factors, its traces' grades, the hashes of its inputs, its provenance and its chain.${isHoldout ? ' It names this holdout, so it is recorded as an exposure.' : ''}`}
      verb="Sign"
      method="audit.dossier"
      input={{ suite, task, out, to: isHoldout ? to : undefined }}
      onClose={onClose}
      result={(dossier) => <Notice tone="good">{dossierSummary(dossier)}</Notice>}
    >
      {isHoldout && <TextField label="Recipient" required autoFocus value={to} onChange={setTo} />}
      <PathField label="Folder" value={out} onChange={setOut} />
    </JobDialog>
  )
}
