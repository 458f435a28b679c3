import { lazy, type ReactNode, Suspense } from 'react'
import { useCall } from '../client/queries.ts'
import { LostRecoveryKey, RecoveryKey } from '../features/welcome/recovery-key.tsx'
import { Welcome } from '../features/welcome/welcome.tsx'
import { Loaded } from '../ui/loaded.tsx'
import { useLockState } from './lock-state.ts'

// Loaded after the unlock, so that the first screen needs almost nothing.
const Workspace = lazy(async () => ({ default: (await import('./workspace.tsx')).Workspace }))

export function App(): ReactNode {
  const status = useCall('vault.status', {})
  const recoveryKey = useLockState((state) => state.recoveryKey)
  if (recoveryKey) return <RecoveryKey recoveryKey={recoveryKey} />
  return (
    <Loaded query={status}>
      {(vault) =>
        vault?.lacksRecoveryKey ? (
          <LostRecoveryKey />
        ) : vault ? (
          <Suspense>
            <Workspace key={vault.vault} vault={vault} />
          </Suspense>
        ) : (
          <Welcome />
        )
      }
    </Loaded>
  )
}
