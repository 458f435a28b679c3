import { type ReactNode, useState } from 'react'
import { go } from '../../app/navigation.ts'
import { call } from '../../client/core.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { SealedNotice } from '../tasks/sealed-notice.tsx'

interface Props {
  suite: string
  task: string
  onClose(): void
}

export function CopyDialog({ suite, task, onClose }: Props): ReactNode {
  const [id, setId] = useState(`${task}-copy`)
  const copy = useAction('tasks.copy')
  const onSuccess = async (): Promise<void> => {
    await call('holdouts.reveal', { suite, task: id.trim() })
    go({ name: 'task-editor', task: id.trim() })
  }
  return (
    <Dialog
      title="Copy the task"
      description="The copy has the same prompt, checks and files, and can be edited."
      onClose={onClose}
    >
      <Form onSubmit={() => copy.mutate({ suite, task, as: id }, { onSuccess })}>
        <SealedNotice suite={suite} />
        <TextField label="The copy's id" required autoFocus value={id} onChange={setId} />
        <Failure error={copy.error} />
        <div className="row end">
          <Button type="submit" kind="primary">
            Copy and edit
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}

export function DiscloseDialog({ suite, task, writes, onClose }: Props & { writes: string }): ReactNode {
  const [to, setTo] = useState('')
  const [out, setOut] = useChosenPath(`${task.replace(/[^\w.-]+/g, '-')}.disclosure.json`)
  return (
    <JobDialog
      title="Disclose this task"
      description="Writes the task in the clear, with the proof that it was sealed. The recipient checks it under “Verify a brief”, or with “holdfast verify”. This is recorded as an exposure."
      verb="Disclose"
      method="tasks.disclose"
      input={{ suite, task, to, out }}
      onClose={onClose}
      result={(disclosed) => <Notice tone="good">Wrote {disclosed.out}</Notice>}
    >
      <Notice>{writes}</Notice>
      <TextField label="Recipient" required autoFocus value={to} onChange={setTo} />
      <PathField kind="new" label="Save as" value={out} onChange={setOut} />
    </JobDialog>
  )
}
