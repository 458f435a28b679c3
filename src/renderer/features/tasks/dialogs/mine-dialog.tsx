import type { ReactNode } from 'react'
import type { Mined } from '#shared/api/coding.ts'
import { minedSummary, preparationLine } from '#shared/text/acceptance-summaries.ts'
import { excerpt } from '#shared/text/display.ts'
import { openSuite } from '../../../app/navigation.ts'
import { useJob } from '../../../client/jobs.ts'
import { Button } from '../../../ui/button.tsx'
import { Dialog } from '../../../ui/dialog.tsx'
import { Form, TextField } from '../../../ui/field.tsx'
import { JobProgress } from '../../../ui/job-progress.tsx'
import { LongText } from '../../../ui/long-text.tsx'
import { Failure, Notice } from '../../../ui/notice.tsx'
import { PathField } from '../../../ui/path-field.tsx'
import { PlacedMessages } from '../../../ui/placed-messages.tsx'
import { SealedNotice } from '../sealed-notice.tsx'
import { useDraftingFields } from './use-drafting-fields.ts'
import './from-git.css'

export function MineDialog({ suite, onClose }: { suite?: string; onClose(): void }): ReactNode {
  const job = useJob('tasks.mine')
  const [typed, field] = useDraftingFields(
    {
      suite: suite ?? 'fixes',
      repo: '',
      test: '',
      since: '',
      limit: '',
      seconds: '',
    },
    job,
  )
  const due = job.data?.kind === 'needs-approval' ? job.data.preparation : null
  const submit = (): void =>
    job.mutate({
      ...typed,
      test: typed.test.trim() || undefined,
      since: typed.since || undefined,
      limit: Number(typed.limit) || undefined,
      seconds: Number(typed.seconds) || undefined,
      approve: due !== null,
    })
  return (
    <Dialog
      title="Tasks from a history"
      description="Tries each commit that changes both source and tests, in the sandbox. The repository is only read. If you stop, mining again goes on from there."
      busy={job.isPending}
      onClose={onClose}
    >
      <SealedNotice suite={suite} />
      {job.data?.kind === 'mined' ? (
        <Outcome mined={job.data} onClose={onClose} />
      ) : (
        <Form onSubmit={submit}>
          <PathField label="Repository" autoFocus {...field('repo')} />
          <div className="field-pairs">
            <TextField label="Suite" required {...field('suite')} />
            <TextField label="Test command" placeholder="The usual one" {...field('test')} />
            <TextField label="Commits since" type="date" {...field('since')} />
            <TextField label="Most tasks" type="number" min={1} placeholder="All" {...field('limit')} />
            <TextField
              label="Seconds for one run of the tests"
              type="number"
              min={1}
              placeholder="120"
              {...field('seconds')}
            />
          </div>
          {due && (
            <Notice tone="warn">
              The tests need dependencies. This command runs with the network, as does a similar one for each
              commit that needs others:
              <LongText text={due.command} limit={300} />
              {preparationLine(due)}
            </Notice>
          )}
          <Failure error={job.error} />
          {job.isPending ? (
            <JobProgress tracked={job.tracked} label="Reading the history" />
          ) : (
            <div className="row end">
              <Button type="submit" kind="primary">
                {due ? 'Approve and continue' : 'Mine the history'}
              </Button>
            </div>
          )}
        </Form>
      )}
    </Dialog>
  )
}

function Outcome({ mined, onClose }: { mined: Mined; onClose(): void }): ReactNode {
  const hasTasks = mined.tasks.length > 0
  const finish = (): void => {
    onClose()
    if (hasTasks) openSuite(mined.suite, { name: 'tasks' })
  }
  return (
    <>
      <Notice tone={hasTasks ? 'good' : 'warn'}>{minedSummary(mined)}</Notice>
      <PlacedMessages
        title="Skipped"
        messages={mined.skipped.map(({ commit, reason }) => [commit.slice(0, 8), excerpt(reason, 600)])}
      />
      <div className="row end">
        <Button kind="primary" autoFocus onClick={finish}>
          {hasTasks ? 'Go through the drafts' : 'Done'}
        </Button>
      </div>
    </>
  )
}
