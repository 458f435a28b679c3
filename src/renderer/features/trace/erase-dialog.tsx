import { type ReactNode, useState } from 'react'
import { describeErased } from '#shared/text/upkeep-summaries.ts'
import { TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

export function EraseDialog({ traceId, onClose }: { traceId: string; onClose(): void }): ReactNode {
  const [reason, setReason] = useState('')
  return (
    <JobDialog
      title="Erase this trace's content"
      description="Its transcript, answer, patch, images and every note on it go. Its score and outcomes stay, and still count."
      verb="Erase for good"
      method="traces.erase"
      input={{ traceIds: [traceId], reason }}
      result={(erased) => <Notice tone="good">{describeErased(erased)}</Notice>}
      onClose={onClose}
    >
      <TextField
        label="Reason"
        required
        autoFocus
        value={reason}
        onChange={setReason}
        hint="It stays on the task's chain, so it should not quote the content."
      />
      <Notice tone="warn">This can't be undone. It also deletes the vault's automatic backups.</Notice>
    </JobDialog>
  )
}
