import { type ReactNode, useState } from 'react'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { NewPassphrase } from '../../ui/new-passphrase.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'

export function RecoverForm({ vault, onVault }: { vault: string; onVault(vault: string): void }): ReactNode {
  const [recoveryKey, setRecoveryKey] = useState('')
  const [newPassphrase, setNewPassphrase] = useState('')
  const recover = useAction('vault.recover')
  return (
    <Form onSubmit={() => recover.mutate({ vault, recoveryKey, newPassphrase })}>
      <PathField label="Vault folder" value={vault} onChange={onVault} />
      <TextField
        label="Recovery key"
        required
        autoFocus
        value={recoveryKey}
        onChange={setRecoveryKey}
        hint="It was shown once, when the vault was created."
      />
      <NewPassphrase label="New passphrase" value={newPassphrase} onChange={setNewPassphrase} />
      <Failure error={recover.error} />
      <Button type="submit" kind="primary" disabled={recover.isPending}>
        Set passphrase and unlock
      </Button>
    </Form>
  )
}
