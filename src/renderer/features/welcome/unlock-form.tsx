import { type ReactNode, useState } from 'react'
import { useSitting } from '../../app/sitting.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'

interface Props {
  vault: string
  recent: string[]
  onVault(vault: string): void
  onForgot(): void
}

export function UnlockForm({ vault, recent, onVault, onForgot }: Props): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  const wasIdle = useSitting((sitting) => sitting.lockedBy === 'idle')
  const unlock = useAction('vault.unlock')
  const others = recent.filter((folder) => folder !== vault)
  return (
    <Form onSubmit={() => unlock.mutate({ vault, passphrase })}>
      {wasIdle && (
        <Notice>The vault locked itself while you were away. Any note that you were writing is kept.</Notice>
      )}
      <PathField label="Vault folder" value={vault} onChange={onVault} autoFocus={!vault} />
      <TextField
        label="Passphrase"
        type="password"
        autoFocus={vault !== ''}
        value={passphrase}
        onChange={setPassphrase}
      />
      <Failure error={unlock.error} />
      <Button type="submit" kind="primary" disabled={unlock.isPending}>
        {unlock.isPending ? 'Unlocking…' : 'Unlock'}
      </Button>
      <button type="button" className="link small" onClick={onForgot}>
        Forgot the passphrase? Use the recovery key
      </button>
      {others.length > 0 && (
        <div className="stack tight">
          <h2>Recent vaults</h2>
          {others.map((folder) => (
            <button key={folder} type="button" className="recent-vault clip" onClick={() => onVault(folder)}>
              {folder}
            </button>
          ))}
        </div>
      )}
    </Form>
  )
}
