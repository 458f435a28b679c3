import { type ReactNode, useState } from 'react'
import { type Replication, ROLE_LABELS, ROLES, type Role } from '#shared/model/acceptance.ts'
import {
  acceptedSummary,
  attestedSummary,
  disagreementsIn,
  preparationLine,
  replicationSummary,
} from '#shared/text/acceptance-summaries.ts'
import { counted } from '#shared/text/display.ts'
import { useJobCall } from '../../../client/jobs.ts'
import { Dialog } from '../../../ui/dialog.tsx'
import { SelectField, TextField } from '../../../ui/field.tsx'
import { JobProgress } from '../../../ui/job-progress.tsx'
import { Failure, Notice } from '../../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../../ui/path-field.tsx'
import { PlacedMessages } from '../../../ui/placed-messages.tsx'
import { JobDialog } from '../../jobs/job-dialog.tsx'
import type { SuiteDialogProps } from './dialog-props.ts'

export function PrepareDialog({ suite, onClose }: { suite: { id: string }; onClose(): void }): ReactNode {
  const listing = useJobCall('suites.prepare', { suite: suite.id })
  const due = listing.data?.filter(({ prepared }) => !prepared) ?? []
  const heading = {
    title: 'Prepare dependencies',
    description:
      'Each command runs once, in the sandbox but with the network, and sees only its inputs. What it installs is kept in the vault and used offline.',
    onClose,
  }
  if (due.length === 0) {
    return (
      <Dialog {...heading}>
        <Failure error={listing.error} />
        {listing.isPending && <JobProgress tracked={listing.tracked} label="Looking" />}
        {listing.data && (
          <Notice tone="good">
            {listing.data.length > 0 ? 'Everything is prepared.' : 'No task of this suite needs preparing.'}
          </Notice>
        )}
      </Dialog>
    )
  }
  return (
    <JobDialog
      {...heading}
      verb={`Approve and run ${counted(due.length, 'command')}`}
      method="suites.prepare"
      input={{ suite: suite.id, approved: due.map(({ key }) => key) }}
      result={() => <Notice tone="good">Everything is prepared.</Notice>}
    >
      {due.map((step) => (
        <div key={step.key} className="stack tight">
          <pre className="code">{step.command}</pre>
          <p className="muted small">{preparationLine(step)}</p>
        </div>
      ))}
    </JobDialog>
  )
}

export function ReplicateDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  return (
    <JobDialog
      title="Replicate the grading"
      description="Grades each coding task's solutions and stored patches again under another locale, time zone, path and test order, and compares test by test."
      verb="Replicate"
      method="suites.replicate"
      input={{ suite: suite.id }}
      onClose={onClose}
      result={(replication) => <Agreement replication={replication} />}
    />
  )
}

function Agreement({ replication }: { replication: Replication }): ReactNode {
  return (
    <>
      <Notice tone={replication.ok ? 'good' : 'bad'}>{replicationSummary(replication)}</Notice>
      <PlacedMessages title="Disagreements" messages={disagreementsIn(replication)} />
    </>
  )
}

export function AttestDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const [role, setRole] = useState<Role>('verifier')
  const [out, setOut] = useChosenPath(`${suite.id}-${role}.attestation.json`)
  return (
    <JobDialog
      title="Sign for a role"
      description="Does the role's work on your copy of the suite, and signs the result for the suite's owner. The file names no task or test."
      verb="Sign"
      method="suites.attest"
      input={{ suite: suite.id, role, out }}
      onClose={onClose}
      result={(attested) => (
        <Notice tone={attested.failed.length > 0 ? 'warn' : 'good'}>{attestedSummary(attested)}</Notice>
      )}
    >
      <SelectField
        label="Your role"
        value={role}
        onChange={setRole}
        options={ROLES.map((each) => [each, ROLE_LABELS[each]])}
      />
      <PathField kind="new" label="File" value={out} onChange={setOut} />
    </JobDialog>
  )
}

export function AcceptDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const [path, setPath] = useState('')
  const [signer, setSigner] = useState('')
  return (
    <JobDialog
      title="Record a signed result"
      description="A task is accepted once its author, verifier and grader-replicator are three different identities."
      verb="Record"
      method="suites.accept"
      input={{ suite: suite.id, path, signer: signer.trim() || undefined }}
      onClose={onClose}
      result={(result) => (
        <>
          <Notice tone={result.failed.length > 0 ? 'warn' : 'good'}>{acceptedSummary(result)}</Notice>
          {result.replication && <Agreement replication={result.replication} />}
        </>
      )}
    >
      <PathField label="Attestation file" kind="files" autoFocus value={path} onChange={setPath} />
      <TextField
        label="Their fingerprint"
        hint="Optional. With it, a file that another key signed is refused."
        value={signer}
        onChange={setSigner}
      />
    </JobDialog>
  )
}
