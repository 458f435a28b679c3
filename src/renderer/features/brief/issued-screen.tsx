import { FileSignature } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { KeptBrief } from '#shared/api/briefs.ts'
import { showTime } from '#shared/text/display.ts'
import { lineage } from '#shared/text/verification-summary.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Empty } from '../../ui/empty.tsx'
import { TextField } from '../../ui/field.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { ChallengeDialog } from './challenge-dialog.tsx'

interface Chosen {
  suite: string
  number: number
  onClose(): void
}

export function IssuedScreen({ suite }: { suite: string }): ReactNode {
  const query = useCall('briefs.list', { suite })
  const [open, setOpen] = useState<{ Dialog: typeof SaveAgain; number: number } | null>(null)
  const row = (brief: KeptBrief): ReactNode => {
    const { number, issuedAt, status, anonymous, client, owner, supersededBy } = brief
    const hasEvidence = !anonymous && status !== null
    const opening = (Dialog: typeof SaveAgain) => () => setOpen({ Dialog, number })
    return (
      <div key={number} className="section row wrapping">
        <div className="spacer wrap">
          <strong>
            {number}. {anonymous ? 'Anonymous' : client || 'No client named'}
          </strong>
          <p className="muted small">
            {[showTime(issuedAt), status, owner && "owner's edition"].filter(Boolean).join(', ')}
          </p>
        </div>
        {lineage(brief) && <span className={`badge ${supersededBy ? 'warn' : ''}`}>{lineage(brief)}</span>}
        {!anonymous && action('Look up a task', `in brief ${number}`, opening(LookUp))}
        {hasEvidence && action('Answer a challenge', `to brief ${number}`, opening(ChallengeDialog))}
        {hasEvidence &&
          !supersededBy &&
          action('Correct', `brief ${number}`, () => go({ name: 'brief', corrects: number }))}
        <Button aria-label={`Save again: brief ${number}`} onClick={opening(SaveAgain)}>
          Save again
        </Button>
      </div>
    )
  }
  return (
    <Loaded query={query}>
      {(briefs) =>
        briefs.length === 0 ? (
          <Empty
            icon={FileSignature}
            title="No brief is signed yet"
            action={<Button onClick={() => go({ name: 'brief' })}>Write one</Button>}
          >
            Each brief that you sign is kept here, to save again, to correct, or to answer a buyer's challenge
            to.
          </Empty>
        ) : (
          <div className="scroll">
            <div className="page">
              <h1 className="unseen">Issued briefs</h1>
              <Card title="Issued briefs" flush>
                {briefs.map(row)}
              </Card>
            </div>
            {open && <open.Dialog suite={suite} number={open.number} onClose={() => setOpen(null)} />}
          </div>
        )
      }
    </Loaded>
  )
}

function action(verb: string, object: string, onClick: () => void): ReactNode {
  return (
    <Button kind="quiet" aria-label={`${verb} ${object}`} onClick={onClick}>
      {verb}
    </Button>
  )
}

function SaveAgain({ suite, number, onClose }: Chosen): ReactNode {
  const [out, setOut] = useChosenPath(`brief-${suite}-${number}`)
  return (
    <JobDialog
      title={`Save brief ${number} again`}
      description="It is written exactly as it was signed."
      verb="Save"
      method="briefs.export"
      input={{ suite, number, out }}
      result={(saved) => <Notice tone="good">Saved to {saved.out}</Notice>}
      onClose={onClose}
    >
      <PathField label="Folder" value={out} onChange={setOut} />
    </JobDialog>
  )
}

function LookUp({ suite, number, onClose }: Chosen): ReactNode {
  const [name, setName] = useState('')
  return (
    <JobDialog
      title={`Look up in brief ${number}`}
      description="A brief gives a code (a handle) for each holdout, and a hash (a digest) for each trace. Only this vault knows what is behind them."
      verb="Look up"
      method="briefs.lookUp"
      input={{ suite, number, name }}
      result={(found) => (
        <Notice>
          {'task' in found
            ? `The task ${found.task}`
            : `The trace ${found.traceId}, with the salt ${found.salt}`}
        </Notice>
      )}
      onClose={onClose}
    >
      <TextField required label="Handle or digest" value={name} onChange={setName} />
    </JobDialog>
  )
}
