import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { useLockState } from '../../app/lock-state.ts'
import { call } from '../../client/core.ts'
import { queries } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { NewPassphrase } from '../../ui/new-passphrase.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PathField, useSuggestedPath } from '../../ui/path-field.tsx'

export function CreateForm({ requested }: { requested: string | null }): ReactNode {
  const suggested = useSuggestedPath('vault')
  const [vault, setVault] = useState(requested ?? suggested)
  const [name, setName] = useState('')
  const [passphrase, setPassphrase] = useState('')
  const create = useMutation({
    mutationFn: () => call('vault.create', { vault, name, passphrase }),
    onSuccess({ recoveryKey }) {
      useLockState.setState({ recoveryKey })
      return queries.invalidateQueries()
    },
  })
  return (
    <Form onSubmit={create.mutate}>
      <TextField
        label="Your name or lab"
        required
        autoFocus
        value={name}
        onChange={setName}
        hint="It signs your briefs and grades."
      />
      <PathField
        label="Folder"
        value={vault}
        onChange={setVault}
        hint="A new or empty folder, for the encrypted database."
      />
      <NewPassphrase label="Passphrase" value={passphrase} onChange={setPassphrase} />
      <Failure error={create.error} />
      <Button type="submit" kind="primary" disabled={create.isPending}>
        {create.isPending ? 'Creating…' : 'Create vault'}
      </Button>
    </Form>
  )
}
