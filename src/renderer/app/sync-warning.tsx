import { type ReactNode, useState } from 'react'
import { describeSync } from '#shared/text/upkeep-summaries.ts'
import { Notice } from '../ui/notice.tsx'

/** It comes back at each unlock, until the vault is moved. */
export function SyncWarning({ service }: { service: string }): ReactNode {
  const [isHidden, setHidden] = useState(false)
  if (isHidden) return null
  return (
    <Notice tone="warn">
      {describeSync(service)}{' '}
      <button type="button" className="link" onClick={() => setHidden(true)}>
        Hide
      </button>
    </Notice>
  )
}
