import { type ReactNode, useState } from 'react'
import type { AppInfo } from '#shared/api/app.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { useLockState } from '../../app/lock-state.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { useSuggestedPath } from '../../ui/path-field.tsx'
import { BuyerLink } from '../brief/buyer-dialog.tsx'
import { CreateForm } from './create-form.tsx'
import { Frame } from './frame.tsx'
import { RecoverForm } from './recover-form.tsx'
import { RestoreForm } from './restore-form.tsx'
import { UnlockForm } from './unlock-form.tsx'

export function Welcome(): ReactNode {
  return (
    <Loaded query={useCall('app.info', {})}>
      {(info) => <Doors key={info.requestedVault} info={info} />}
    </Loaded>
  )
}

function Doors({ info }: { info: AppInfo }): ReactNode {
  const lastOpen = useLockState((state) => state.vault)
  const known = lastOpen ?? info.requestedVault ?? info.recentVaults[0]
  const peeked = useCall(
    'vault.peek',
    { vault: known ?? '' },
    { enabled: known === info.requestedVault, fresh: true },
  )
  const isNew =
    !lastOpen &&
    peeked.error instanceof HoldfastError &&
    peeked.error.code === 'not-found' &&
    !info.recentVaults.includes(known ?? '')
  const [chosen, setDoor] = useState<'unlock' | 'create' | 'recover' | 'restore'>()
  const door = chosen ?? (known && !isNew ? 'unlock' : 'create')
  const [vault, setVault] = useState(known ?? '')
  const tab = (name: typeof door, label: string, isCurrent: boolean): ReactNode => (
    <button
      type="button"
      className="tab"
      aria-current={isCurrent ? 'page' : undefined}
      onClick={() => setDoor(name)}
    >
      {label}
    </button>
  )
  return (
    <Frame
      footer={
        <>
          <DemoLink />
          <BuyerLink />
        </>
      }
    >
      <nav className="tab-list" aria-label="Ways in">
        {tab('unlock', 'Open a vault', door === 'unlock' || door === 'recover')}
        {tab('create', 'New vault', door === 'create')}
        {tab('restore', 'Restore a backup', door === 'restore')}
      </nav>
      {door === 'create' && (
        <CreateForm
          requested={info.recentVaults.includes(info.requestedVault ?? '') ? null : info.requestedVault}
        />
      )}
      {door === 'unlock' && (
        <UnlockForm
          vault={vault}
          recent={info.recentVaults}
          onVault={setVault}
          onForgot={() => setDoor('recover')}
        />
      )}
      {door === 'recover' && <RecoverForm vault={vault} onVault={setVault} />}
      {door === 'restore' && <RestoreForm />}
    </Frame>
  )
}

function DemoLink(): ReactNode {
  const vault = useSuggestedPath('demo')
  const open = useAction('vault.openDemo')
  return (
    <footer className="stack">
      <button type="button" className="link" disabled={open.isPending} onClick={() => open.mutate({ vault })}>
        {open.isPending ? 'Opening the demo…' : 'Or look around a demo, with no passphrase'}
      </button>
      <Failure error={open.error} />
    </footer>
  )
}
