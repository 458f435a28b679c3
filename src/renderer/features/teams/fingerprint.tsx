import type { ReactNode } from 'react'
import { spokenFingerprint } from '#shared/model/fingerprint.ts'
import { CopyButton } from '../../ui/copy-button.tsx'

/** Both forms: digits to read out, and OpenSSH's to copy. */
export function Fingerprint({ of }: { of: string }): ReactNode {
  return (
    <div className="stack tight">
      <code className="spoken">{spokenFingerprint(of)}</code>
      <div className="row">
        <code className="wrap muted">{of}</code>
        <CopyButton text={of} what="the fingerprint" />
      </div>
    </div>
  )
}
