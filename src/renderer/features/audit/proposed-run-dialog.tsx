import { type ReactNode, useState } from 'react'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Input } from '#shared/api/index.ts'
import { proposalSummary } from '#shared/text/audit-summaries.ts'
import { go } from '../../app/navigation.ts'
import { useJob, useJobCall } from '../../client/jobs.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, NumberField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { execute } from '../runs/execution.ts'

type Planner = 'controls.planRepeats' | 'controls.planMissing' | 'audit.planRerun' | 'rollover.planMissing'

interface Props {
  title: string
  description: string
  method: Planner
  input: Input<Planner>
  onClose(): void
}

/** Shows what a run that Holdfast has worked out would cost, and starts it. */
export function ProposedRunDialog({ title, description, method, input, onClose }: Props): ReactNode {
  const [capUsd, setCapUsd] = useState<number | null>(null)
  const proposal = useJobCall(method, { ...input, estimateOnly: true })
  const create = useJob(method)
  const onSuccess = ({ run }: ProposedRun): void => {
    if (run !== null) void execute({ run })
    go({ name: 'runs' })
  }
  const obstacles = proposal.data?.estimate.obstacles.map(inWindowWords)
  return (
    <Dialog title={title} description={description} busy={create.isPending} onClose={onClose}>
      <Form onSubmit={() => create.mutate({ ...input, capUsd: capUsd ?? undefined }, { onSuccess })}>
        {proposal.isPending && <JobProgress tracked={proposal.tracked} label="Planning the run" />}
        {proposal.data && (
          <>
            <Notice>{proposalSummary(proposal.data)}</Notice>
            <NumberField label="Spending cap, in $" placeholder="None" initial={null} onChange={setCapUsd} />
          </>
        )}
        {obstacles?.map((obstacle) => (
          <Notice key={obstacle} tone="bad">
            {obstacle}
          </Notice>
        ))}
        {proposal.error && <Notice tone="warn">{proposal.error.message}</Notice>}
        <Failure error={create.error} />
        <div className="row end">
          <Button type="submit" kind="primary" disabled={obstacles?.length !== 0 || create.isPending}>
            Start the run
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
