import { type ReactNode, useState } from 'react'
import { useLockState } from '../../app/lock-state.ts'
import { useAction, useCall } from '../../client/queries.ts'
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
  const wasIdle = useLockState((state) => state.lockedBy === 'idle')
  const unlock = useAction('vault.unlock')
  const [remember, setRemember] = useState(false)
  const keychain = useCall('keychain.status', { vault }, { enabled: vault !== '', fresh: true })
  const withKeychain = useAction('keychain.unlock')
  const forget = useAction('keychain.forget')
  const isDemo =
    useCall('vault.peek', { vault }, { enabled: vault !== '', fresh: true }).data?.protected === false
  const isPending = unlock.isPending || withKeychain.isPending
  const submit = (): void => {
    const [chosen, other] = remember ? [withKeychain, unlock] : [unlock, withKeychain]
    other.reset()
    chosen.mutate({ vault, passphrase })
  }
  const others = recent.filter((folder) => folder !== vault)
  return (
    <Form onSubmit={submit}>
      {wasIdle && (
        <Notice>The vault locked itself while you were away. Any note that you were writing is kept.</Notice>
      )}
      <PathField label="Vault folder" value={vault} onChange={onVault} autoFocus={!vault} />
      {isDemo ? (
        <Notice>This is a demo vault. It has no passphrase, so anyone can open it.</Notice>
      ) : (
        <TextField
          label="Passphrase"
          type="password"
          autoFocus={vault !== ''}
          value={passphrase}
          onChange={setPassphrase}
        />
      )}
      {!isDemo && keychain.data?.usable && !keychain.data.remembered && (
        <label className="row">
          <input type="checkbox" checked={remember} onChange={({ target }) => setRemember(target.checked)} />
          Remember it. Anyone at this account can then unlock the vault.
        </label>
      )}
      <Failure error={unlock.error ?? withKeychain.error ?? forget.error} />
      <Button type="submit" kind="primary" disabled={isPending}>
        {isPending ? 'Unlocking…' : 'Unlock'}
      </Button>
      {keychain.data?.remembered && (
        <div className="row">
          <Button
            disabled={isPending}
            onClick={() => withKeychain.mutate({ vault }, { onError: () => void keychain.refetch() })}
          >
            Unlock with the keychain
          </Button>
          <Button kind="quiet" onClick={() => forget.mutate({ vault })}>
            Forget it
          </Button>
        </div>
      )}
      {!isDemo && (
        <button type="button" className="link small" onClick={onForgot}>
          Forgot the passphrase? Use the recovery key
        </button>
      )}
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
