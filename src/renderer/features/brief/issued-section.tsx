import { type ReactNode, useState } from 'react'
import { showTime } from '#shared/text/display.ts'
import { lineage } from '#shared/text/verification-summary.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { ChallengeDialog } from './challenge-dialog.tsx'

interface Chosen {
  suite: string
  number: number
  onClose(): void
}

export function IssuedSection({
  suite,
  onCorrect,
}: {
  suite: string
  onCorrect(number: number): void
}): ReactNode {
  const { data: briefs = [], error } = useCall('briefs.list', { suite })
  const [open, setOpen] = useState<{ Dialog: typeof SaveAgain; number: number } | null>(null)
  if (briefs.length === 0) return <Failure error={error} />
  return (
    <div className="section stack">
      <h2>Issued briefs</h2>
      {briefs.map((brief) => {
        const { number, issuedAt, status, anonymous, client, supersededBy } = brief
        const hasEvidence = !anonymous && status !== null
        return (
          <div key={number} className="stack tight">
            <div className="row">
              <div className="spacer wrap">
                {number}. {showTime(issuedAt)}
                <p className="muted small">
                  {[status, anonymous ? 'Anonymous' : client].filter(Boolean).join(', ')}
                </p>
              </div>
              <Button
                aria-label={`Save brief ${number}`}
                onClick={() => setOpen({ Dialog: SaveAgain, number })}
              >
                Save
              </Button>
            </div>
            {lineage(brief) && (
              <span className={`badge ${supersededBy ? 'warn' : ''}`}>{lineage(brief)}</span>
            )}
            <div className="row wrapping small">
              {!anonymous &&
                action('Look up', `in brief ${number}`, () => setOpen({ Dialog: LookUp, number }))}
              {hasEvidence &&
                action('Answer a challenge', `to brief ${number}`, () =>
                  setOpen({ Dialog: ChallengeDialog, number }),
                )}
              {hasEvidence && !supersededBy && action('Correct', `brief ${number}`, () => onCorrect(number))}
            </div>
          </div>
        )
      })}
      {open && <open.Dialog suite={suite} number={open.number} onClose={() => setOpen(null)} />}
    </div>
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
      description="Only this vault knows the task behind a handle, or the trace behind a digest."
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
