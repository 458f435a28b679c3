import { type ReactNode, useState } from 'react'
import { create } from 'zustand'
import type { ReceivedPack } from '#shared/api/teams.ts'
import { receivedSummary } from '#shared/team-summaries.ts'
import { openSuite } from '../../app/navigation.ts'
import { TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

const useReceiving = create(() => false)

export function openPackDialog(): void {
  useReceiving.setState(true)
}

function onClose(): void {
  useReceiving.setState(false)
}

/** It stands above the screens, since a vault's first pack brings its first suite and so redraws them. */
export function ReceivePackDialog(): ReactNode {
  return useReceiving() && <OpenDialog />
}

function OpenDialog(): ReactNode {
  const [file, setFile] = useState('')
  const [signer, setSigner] = useState('')
  return (
    <JobDialog
      title="Open a pack"
      description="Traces to review become a queue. Returned grades are merged; doing that twice adds nothing."
      verb="Open"
      method="packs.receive"
      input={{ file, signer: signer.trim() || undefined }}
      result={(pack) => <Received pack={pack} />}
      onClose={onClose}
    >
      <PathField label="Pack" kind="files" autoFocus value={file} onChange={setFile} />
      <TextField
        label="Sender's fingerprint"
        hint="Needed for the first pack of traces from someone. Get it by another route than the pack."
        placeholder="SHA256:…"
        value={signer}
        onChange={setSigner}
      />
    </JobDialog>
  )
}

function Received({ pack }: { pack: ReceivedPack }): ReactNode {
  const queue = pack.kind === 'assignment' && pack.queue
  return (
    <Notice tone="good">
      <p>{receivedSummary(pack)}</p>
      {queue && (
        <button
          type="button"
          className="link"
          onClick={() => {
            onClose()
            openSuite(pack.suite, { name: 'desk', queue })
          }}
        >
          Start reviewing
        </button>
      )}
    </Notice>
  )
}
