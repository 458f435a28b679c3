import { type ReactNode, useState } from 'react'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { NewPassphrase } from '../../ui/new-passphrase.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'

export function PassphraseSection(): ReactNode {
  const [changes, setChanges] = useState(0)
  return (
    <Card title="Passphrase">
      {changes > 0 && <Notice tone="good">The passphrase was changed. The recovery key still works.</Notice>}
      <ChangeForm key={changes} onChanged={() => setChanges(changes + 1)} />
    </Card>
  )
}

function ChangeForm({ onChanged }: { onChanged(): void }): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  const [newPassphrase, setNewPassphrase] = useState('')
  const change = useAction('vault.changePassphrase')
  return (
    <Form onSubmit={() => change.mutate({ passphrase, newPassphrase }, { onSuccess: onChanged })}>
      <TextField
        label="Current passphrase"
        type="password"
        required
        value={passphrase}
        onChange={setPassphrase}
      />
      <NewPassphrase label="New passphrase" value={newPassphrase} onChange={setNewPassphrase} />
      <Failure error={change.error} />
      <div>
        <Button type="submit" disabled={change.isPending}>
          Change passphrase
        </Button>
      </div>
    </Form>
  )
}
