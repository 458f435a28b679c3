import type { ReactNode } from 'react'
import { useLockState } from '../../app/lock-state.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Form } from '../../ui/field.tsx'
import { Frame } from './frame.tsx'

export function RecoveryKey({ recoveryKey }: { recoveryKey: string }): ReactNode {
  return (
    <Frame>
      <Form onSubmit={() => useLockState.setState({ recoveryKey: null })}>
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
