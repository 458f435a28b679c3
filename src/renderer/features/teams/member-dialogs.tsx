import { type ReactNode, useState } from 'react'
import type { RosterEntry } from '#shared/api/teams.ts'
import { showTime } from '#shared/text/display.ts'
import { holdingLine, reassignedSummary, revokedSummary } from '#shared/text/team-summaries.ts'
import { useCall } from '../../client/queries.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { SelectField, TextField } from '../../ui/field.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { Fingerprint } from './fingerprint.tsx'

interface Props {
  name: string
  onClose(): void
}

export function MemberDialog({ name, onClose }: Props): ReactNode {
  const member = useCall('team.member', { name })
  return (
    <Dialog
      title={name}
      description="A holdout that they were sent counts as seen, even after a purge."
      onClose={onClose}
    >
      <Loaded query={member}>
        {({ fingerprint, revokedAt, jobs, holdouts }) => (
          <>
            <Fingerprint of={fingerprint} />
            {revokedAt && <Notice tone="warn">This key was revoked on {showTime(revokedAt)}.</Notice>}
            {jobs.length === 0 && <p className="muted">They have been sent nothing.</p>}
            <PlacedMessages title="Jobs" messages={jobs.map((job) => [job.suite, holdingLine(job)])} />
            <PlacedMessages
              title="Holdouts seen"
              messages={holdouts.map(({ suite, task, how, lastAt }) => [
                `${suite}, ${showTime(lastAt)}`,
                `${task}: ${how}`,
              ])}
            />
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

export function ReassignDialog({ name, people, onClose }: Props & { people: RosterEntry[] }): ReactNode {
  const others = people.filter((each) => each.name !== name && !each.revokedAt)
  const [to, setTo] = useState(others[0]?.name ?? '')
  return (
    <JobDialog
      title={`Reassign the work of ${name}`}
      description="Merge their latest pack first: whatever has not come back counts as unfinished."
      verb="Reassign"
      method="team.reassign"
      input={{ from: name, to: to || undefined }}
      result={(reassigned) => <Notice tone="good">{reassignedSummary(reassigned)}</Notice>}
      onClose={onClose}
    >
      <SelectField
        label="To"
        value={to}
        options={[...others.map((each) => [each.name, each.name] as const), ['', 'Return them to the queue']]}
        onChange={setTo}
      />
    </JobDialog>
  )
}

export function RevokeDialog({ name, onClose }: Props): ReactNode {
  const [reason, setReason] = useState('')
  return (
    <JobDialog
      title={`Revoke the key of ${name}`}
      description="This is final. Every pack from this key is then refused, whatever its date, so first merge any grades or receipt that you trust."
      verb="Revoke"
      method="team.revoke"
      input={{ name, reason: reason.trim() || undefined }}
      result={(revoked) => <Notice tone="good">{revokedSummary(revoked)}</Notice>}
      onClose={onClose}
    >
      <TextField
        label="Reason"
        hint="Optional. It is kept on the chain."
        value={reason}
        onChange={setReason}
      />
    </JobDialog>
  )
}
