import type { ReactNode } from 'react'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import type { TaskEditing } from './use-task-form.ts'

/** Saves a coding task, and grades its solutions. */
export function CheckPanel({ save, saving, suite }: TaskEditing & { suite: string }): ReactNode {
  const check = useJob('suites.check')
  const run = (): void => save((id) => check.mutate({ suite, tasks: [id] }))
  return (
    <ScrollRegion label="Check">
      <section className="section stack">
        <h2>Check</h2>
        <p className="muted">The reference solution must pass, and an empty one must fail.</p>
        {check.isPending ? (
          <JobProgress tracked={check.tracked} label="Grading the solutions" />
        ) : (
          <Button disabled={saving} onClick={run}>
            Save and check
          </Button>
        )}
        <Failure error={check.error} />
        {check.data && (
          <Notice tone={check.data.ok ? 'good' : 'bad'}>
            {check.data.ok ? 'The task is sound.' : 'The task has problems.'}
          </Notice>
        )}
        {check.data && (
          <PlacedMessages
            title="Found"
            messages={check.data.findings.map(({ severity, message }) => [severity, message])}
          />
        )}
      </section>
    </ScrollRegion>
  )
}
