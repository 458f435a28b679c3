import { type ReactNode, useState } from 'react'
import type { Restored } from '#shared/api/upkeep.ts'
import { describeRestored } from '#shared/text/upkeep-summaries.ts'
import { useJob } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { NewPassphrase } from '../../ui/new-passphrase.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { CheckResult } from '../settings/check-section.tsx'

export function RestoreForm({ suggested = '' }: { suggested?: string }): ReactNode {
  const [backup, setBackup] = useState(suggested)
  const [vault, setVault] = useChosenPath('restored')
  const [passphrase, setPassphrase] = useState('')
  const [recoveryKey, setRecoveryKey] = useState<string>()
  const restore = useJob('vault.restore')
  if (restore.data) return <Outcome restored={restore.data} passphrase={passphrase} />
  return (
    <Form onSubmit={() => restore.mutate({ backup, vault, passphrase, recoveryKey })}>
      <PathField label="Backup folder" value={backup} onChange={setBackup} autoFocus />
      <PathField label="Restore into" value={vault} onChange={setVault} hint="A new or empty folder." />
      {recoveryKey === undefined ? (
        <TextField
          label="The backup's passphrase"
          type="password"
          value={passphrase}
          onChange={setPassphrase}
          hint="The one that the vault had when the backup was made."
        />
      ) : (
        <>
          <TextField label="Recovery key" required value={recoveryKey} onChange={setRecoveryKey} />
          <NewPassphrase label="New passphrase" value={passphrase} onChange={setPassphrase} />
        </>
      )}
      <Failure error={restore.error} />
      {restore.isPending ? (
        <JobProgress tracked={restore.tracked} label="Restoring" />
      ) : (
        <Button type="submit" kind="primary">
          Restore
        </Button>
      )}
      <button
        type="button"
        className="link small"
        disabled={restore.isPending}
        onClick={() => {
          setPassphrase('')
          setRecoveryKey(recoveryKey === undefined ? '' : undefined)
        }}
      >
        {recoveryKey === undefined ? 'Use the recovery key instead' : 'Use the passphrase instead'}
      </button>
    </Form>
  )
}

function Outcome({ restored, passphrase }: { restored: Restored; passphrase: string }): ReactNode {
  const unlock = useAction('vault.unlock')
  return (
    <Form onSubmit={() => unlock.mutate({ vault: restored.vault, passphrase })}>
      <Notice>{describeRestored(restored)}</Notice>
      <CheckResult report={restored.check} />
      <Failure error={unlock.error} />
      <Button type="submit" kind="primary" autoFocus disabled={unlock.isPending}>
        Open the restored vault
      </Button>
    </Form>
  )
}
