import { Files } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ReceivedPack } from '#shared/api/teams.ts'
import { receivedSummary } from '#shared/text/team-summaries.ts'
import { openSuite } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Notice } from '../../ui/notice.tsx'
import type { Selection } from '../import/import-store.ts'
import { chooseFiles, pickedNames } from '../import/select-files.ts'
import { PurgeDialog } from './pack-dialogs.tsx'
import { closePackDialog, openPackDialog, usePacks } from './pack-store.ts'
import { useReceiving } from './use-receiving.ts'

/** It stands above the screens, which are redrawn when a pack brings a vault's first suite or a purge takes one. */
export function ReceivePackDialog(): ReactNode {
  const selection = usePacks((state) => state.selection)
  const purging = usePacks((state) => state.purging)
  if (purging) return <PurgeDialog suite={purging} onClose={() => usePacks.setState({ purging: null })} />
  return selection && <OpenDialog selection={selection} />
}

function OpenDialog({ selection }: { selection: Selection }): ReactNode {
  const running = usePacks((state) => state.running)
  const { receipts, tracked, start } = useReceiving(selection)
  const [signer, setSigner] = useState('')
  const names = pickedNames(selection)
  const packs = receipts.flatMap((receipt) => ('pack' in receipt ? receipt.pack : []))
  const asksSigner = receipts.some((receipt) => 'refusal' in receipt && receipt.isStranger)
  const choose = async (): Promise<void> => {
    const chosen = await chooseFiles('files', 'Open packs')
    if (pickedNames(chosen).length > 0) openPackDialog(chosen)
  }
  return (
    <Dialog
      title="Open a pack"
      description="Traces become a queue and tasks a suite. Grades, results and receipts are merged."
      busy={running}
      onClose={closePackDialog}
    >
      <Form onSubmit={() => void start((asksSigner && signer.trim()) || undefined)}>
        <div className="picker">
          <p className={names.length > 0 ? 'wrap' : 'muted'}>{names.join(', ') || 'Drop packs here'}</p>
          <Button icon={Files} disabled={running} onClick={choose}>
            Choose packs…
          </Button>
        </div>
        {receipts.map((receipt) => (
          <Notice
            key={receipt.name}
            tone={'pack' in receipt ? toneOf(receipt.pack) : receipt.isStranger ? 'warn' : 'bad'}
          >
            {'pack' in receipt ? receivedSummary(receipt.pack) : receipt.refusal}
          </Notice>
        ))}
        {asksSigner && (
          <TextField
            label="Signer's fingerprint"
            placeholder="The 40 digits that they read out, or SHA256:…"
            autoFocus
            value={signer}
            onChange={setSigner}
          />
        )}
        {running ? (
          <JobProgress tracked={tracked} label="Opening" />
        ) : (
          <div className="row end">
            {packs.length > 0 && packs.length === names.length ? (
              <Next packs={packs} />
            ) : (
              <Button type="submit" kind="primary" disabled={names.length === 0}>
                Open
              </Button>
            )}
          </div>
        )}
      </Form>
    </Dialog>
  )
}

function toneOf(pack: ReceivedPack): 'good' | 'warn' {
  return pack.kind === 'attestation' && pack.failed.length > 0 ? 'warn' : 'good'
}

function Next({ packs }: { packs: ReceivedPack[] }): ReactNode {
  const work = packs.find((pack) => pack.kind === 'assignment')
  const tasks = packs.find((pack) => pack.kind === 'tasks')
  const finish = (): void => {
    closePackDialog()
    if (work?.queue) openSuite(work.suite, { name: 'desk', queue: work.queue })
    else if (tasks) openSuite(tasks.suite, { name: 'packs' })
  }
  return (
    <Button kind="primary" autoFocus onClick={finish}>
      {work?.queue ? 'Start reviewing' : 'Done'}
    </Button>
  )
}
