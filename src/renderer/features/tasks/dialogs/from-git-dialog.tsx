import { SealedNotice } from '../sealed-notice.tsx'
import { useDraftingFields } from './use-drafting-fields.ts'
import './from-git.css'
import type { ReactNode } from 'react'
import type { DraftedTask } from '#shared/api/coding.ts'
import { draftedSummary, preparationLine } from '#shared/text/acceptance-summaries.ts'
import { openSuite } from '../../../app/navigation.ts'
import { useJob } from '../../../client/jobs.ts'
import { Button } from '../../../ui/button.tsx'
import { Dialog } from '../../../ui/dialog.tsx'
import { AreaField, Form, TextField } from '../../../ui/field.tsx'
import { JobProgress } from '../../../ui/job-progress.tsx'
import { Failure, Notice } from '../../../ui/notice.tsx'
import { PathField } from '../../../ui/path-field.tsx'
import { PlacedMessages } from '../../../ui/placed-messages.tsx'

const BLANK = {
  repo: '',
  commit: 'HEAD',
  test: '',
  prompt: '',
  task: '',
  report: '',
  prepare: '',
  repeats: '',
  seconds: '',
}

export function FromGitDialog({ suite, onClose }: { suite?: string; onClose(): void }): ReactNode {
  const job = useJob('tasks.fromGit')
  const [typed, field] = useDraftingFields({ ...BLANK, suite: suite ?? 'fixes' }, job)
  const due = job.data?.kind === 'needs-approval' ? job.data.preparation : null
  const given = (text: string): string | undefined => text.trim() || undefined
  const figure = (text: string): number | undefined => (text ? Number(text) : undefined)
  const submit = (): void =>
    job.mutate({
      ...typed,
      test: given(typed.test),
      prompt: given(typed.prompt),
      task: given(typed.task),
      report: given(typed.report),
      prepare: given(typed.prepare),
      repeats: figure(typed.repeats),
      seconds: figure(typed.seconds),
      approved: due ? [due.key] : [],
    })
  return (
    <Dialog
      title="A task from a commit"
      description="Runs the tests with and without a fix, in the sandbox. The repository is only read."
      busy={job.isPending}
      onClose={onClose}
    >
      <SealedNotice suite={suite} />
      {job.data?.kind === 'drafted' ? (
        <Drafted drafted={job.data} onClose={onClose} />
      ) : (
        <Form onSubmit={submit}>
          <PathField label="Repository" autoFocus {...field('repo')} />
          <div className="field-pairs">
            <TextField label="Commit" required {...field('commit')} />
            <TextField label="Test command" placeholder="The usual one" {...field('test')} />
          </div>
          <AreaField
            label="Prompt"
            hint="Leave it empty to start from the commit's message."
            {...field('prompt')}
          />
          <details>
            <summary>More options</summary>
            <div className="field-pairs">
              <TextField label="Suite" required {...field('suite')} />
              <TextField label="Task id" placeholder="fix- and the hash" {...field('task')} />
              <TextField
                label="Runs of each side"
                type="number"
                min={2}
                placeholder="3"
                {...field('repeats')}
              />
              <TextField
                label="Seconds for one run"
                type="number"
                min={1}
                placeholder="120"
                {...field('seconds')}
              />
              <TextField label="Report file" placeholder="For another runner" {...field('report')} />
              <TextField label="Install command" placeholder="By the lockfile" {...field('prepare')} />
            </div>
          </details>
          {due && (
            <Notice tone="warn">
              The tests need <code>{due.command}</code>, which runs once with the network.{' '}
              {preparationLine(due)}
            </Notice>
          )}
          <Failure error={job.error} />
          {job.isPending ? (
            <JobProgress tracked={job.tracked} label="Reading the commit" />
          ) : (
            <div className="row end">
              <Button type="submit" kind="primary">
                {due ? 'Approve and continue' : 'Draft the task'}
              </Button>
            </div>
          )}
        </Form>
      )}
    </Dialog>
  )
}

function Drafted({ drafted, onClose }: { drafted: DraftedTask; onClose(): void }): ReactNode {
  const { suite, task, turnGreen, stayGreen, warnings } = drafted
  const listed = (place: string, texts: string[]): [string, string][] => texts.map((text) => [place, text])
  const edit = (): void => {
    onClose()
    openSuite(suite, { name: 'task-editor', task })
  }
  return (
    <>
      <Notice tone="good">{draftedSummary(drafted)}</Notice>
      <PlacedMessages title="Warnings" messages={listed('', warnings)} />
      <PlacedMessages
        title="Tests"
        messages={[...listed('Must turn green', turnGreen), ...listed('Must stay green', stayGreen)]}
      />
      <div className="row end">
        <Button kind="primary" autoFocus onClick={edit}>
          Edit the task
        </Button>
      </div>
    </>
  )
}
