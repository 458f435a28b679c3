import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { useState } from 'react'
import { useLockState } from '../../app/lock-state.ts'
import { call } from '../../client/core.ts'
import { queries } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'
import { Frame } from './frame.tsx'

export function RecoveryKey({ recoveryKey }: { recoveryKey: string }): ReactNode {
  const confirm = useMutation({
    async mutationFn() {
      // If the vault has locked meanwhile, a new key is offered at the next unlock.
      await call('vault.confirmRecoveryKey', {}).catch(() => {})
      await queries.invalidateQueries()
      useLockState.setState({ recoveryKey: null })
    },
  })
  return (
    <Frame>
      <Form onSubmit={confirm.mutate}>
        <h2>Keep your recovery key</h2>
        <p className="muted">
          It is the only way into the vault if you forget the passphrase, and it is shown only now. Keep it
          away from this computer.
        </p>
        <div className="code row">
          <code className="recovery-key">{recoveryKey}</code>
          <CopyButton text={recoveryKey} what="the recovery key" />
        </div>
        <label className="choice">
          <input type="checkbox" required />I have put it somewhere safe
        </label>
        <Button type="submit" kind="primary">
          Continue
        </Button>
      </Form>
    </Frame>
  )
}

/** It takes the passphrase, or anyone at an unlocked window could make themselves a key. */
export function NewRecoveryKeyForm(): ReactNode {
  const [passphrase, setPassphrase] = useState('')
  const replace = useMutation({
    mutationFn: () => call('vault.replaceRecoveryKey', { passphrase }),
    onSuccess: ({ recoveryKey }) => useLockState.setState({ recoveryKey }),
  })
  return (
    <Form onSubmit={replace.mutate}>
      <TextField
        label="Your passphrase"
        type="password"
        required
        value={passphrase}
        onChange={setPassphrase}
      />
      <Failure error={replace.error} />
      <div>
        <Button type="submit" disabled={replace.isPending}>
          Make a new recovery key
        </Button>
      </div>
    </Form>
  )
}

export function LostRecoveryKey(): ReactNode {
  return (
    <Frame>
      <div className="preface stack">
        <h2>You have no recovery key yet</h2>
        <p className="muted">
          The last one was shown, but not confirmed as kept. Without one, a forgotten passphrase loses the
          vault for good.
        </p>
      </div>
      <NewRecoveryKeyForm />
    </Frame>
  )
}
