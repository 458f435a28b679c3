import { type ReactNode, useState } from 'react'
import { showTime } from '#shared/text/display.ts'
import { describeBackup } from '#shared/text/upkeep-summaries.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useSuggestedPath } from '../../ui/path-field.tsx'
import { RestoreForm } from '../welcome/restore-form.tsx'
import { parentFolder } from './parent-folder.ts'

export function BackupSection(): ReactNode {
  const backups = useCall('vault.backups', {}).data
  const { last, automatic = [] } = backups ?? {}
  const suggested = useSuggestedPath('backups')
  const [typed, setTyped] = useState<string | null>(null)
  const [isRestoring, setRestoring] = useState(false)
  const out = typed ?? (last ? parentFolder(last.out) : suggested)
  const backUp = useJob('vault.backUp')
  return (
    <Card title="Backup" hint={last ? `Last made ${showTime(last.createdAt)}` : backups && 'None yet'}>
      <Form onSubmit={() => backUp.mutate({ out })}>
        <PathField
          label="Folder for backups"
          value={out}
          onChange={setTyped}
          hint="Each backup is encrypted, and gets a dated folder inside it. Another drive is best."
        />
        <Failure error={backUp.error} />
        {backUp.data && (
          <Notice tone={backUp.data.lacksRowsOf ? 'warn' : 'good'}>{describeBackup(backUp.data)}</Notice>
        )}
        {backUp.isPending ? (
          <JobProgress tracked={backUp.tracked} label="Backing up" />
        ) : (
          <div className="row">
            <Button type="submit">Back up now</Button>
            <Button onClick={() => setRestoring(true)}>Restore a backup…</Button>
          </div>
        )}
      </Form>
      {automatic.map((folder) => (
        <p key={folder} className="muted small wrap">
          Made automatically before an upgrade, and safe to delete: {folder}
        </p>
      ))}
      {isRestoring && (
        <Dialog
          title="Restore a backup"
          description="It becomes a new vault. This one stays as it is."
          onClose={() => setRestoring(false)}
        >
          <RestoreForm suggested={last?.out} />
        </Dialog>
      )}
    </Card>
  )
}
