import { type ReactNode, useEffect, useState } from 'react'
import { CHECKING_ROLES, type CheckingRole, ROLE_LABELS } from '#shared/model/acceptance.ts'
import { counted } from '#shared/text/display.ts'
import { madeSummary, purgedSummary, returnedSummary, sentTasksSummary } from '#shared/text/team-summaries.ts'
import { go } from '../../app/navigation.ts'
import { useCall, usePages } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { NumberField, SelectField } from '../../ui/field.tsx'
import { Unloaded } from '../../ui/loaded.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { useDestination } from './destination.tsx'

export interface PackDialogProps {
  suite: string
  onClose(): void
}

export function MakePackDialog({ suite, to, onClose }: PackDialogProps & { to: string }): ReactNode {
  const listed = useCall('queues.list', { suite })
  const [chosen, setChosen] = useState('')
  const [limit, setLimit] = useState<number | null>(null)
  const { out, field } = useDestination()
  if (listed.isPending) return null
  const queues = listed.data?.filter(({ kind }) => kind !== 'adjudicate') ?? []
  const queue = queues.find(({ id }) => id === chosen) ?? queues[0]
  const title = `Make a pack for ${to}`
  if (!listed.data) {
    return (
      <Dialog title={title} description="A pack holds a reviewer's share of a queue." onClose={onClose}>
        <Unloaded query={listed} />
      </Dialog>
    )
  }
  if (!queue) {
    return (
      <Dialog
        title={title}
        description="A pack holds a reviewer's share of a queue, and this suite has none yet."
        onClose={onClose}
      >
        <div className="row end">
          <Button kind="primary" onClick={() => go({ name: 'queues' })}>
            Go to the queues
          </Button>
        </div>
      </Dialog>
    )
  }
  const contents = queue.blind
    ? 'It is blind: no model, score or test result goes in the pack.'
    : 'It is not blind: the pack shows models, scores and test results.'
  return (
    <JobDialog
      title={title}
      description="It holds their whole share, with what earlier packs held. Only their vault can open it, and each holdout in it is recorded as exposed to them."
      verb="Make the pack"
      method="packs.make"
      input={{ queue: queue.id, to, limit: limit ?? undefined, out }}
      result={(made) => <Notice tone="good">{madeSummary(made)}</Notice>}
      onClose={onClose}
    >
      <SelectField
        label="Queue"
        hint={`${counted(queue.items, 'item')}, with ${counted(queue.perTrace, 'reviewer')} for each. ${contents}`}
        value={queue.id}
        options={queues.map(({ id, name }) => [id, name])}
        onChange={setChosen}
      />
      <NumberField
        label="At most"
        placeholder="All that still need a reviewer"
        initial={null}
        onChange={setLimit}
      />
      {field}
    </JobDialog>
  )
}

export function SendTasksDialog({ suite, to, onClose }: PackDialogProps & { to: string }): ReactNode {
  const tasks = usePages('tasks.list', { suite })
  const [role, setRole] = useState<CheckingRole>('verifier')
  const [task, setTask] = useState('')
  const { out, field } = useDestination()
  useEffect(() => void (tasks.items.length > 0 && tasks.loadMore()), [tasks.items.length, tasks.loadMore])
  return (
    <JobDialog
      title={`Send tasks to ${to}`}
      description="The pack holds whole tasks, with their hidden tests and solutions. Each holdout is recorded as exposed to them."
      verb="Make the pack"
      method="packs.sendTasks"
      input={{ suite, to, role, tasks: task ? [task] : undefined, out }}
      result={(sent) => <Notice tone="good">{sentTasksSummary(sent)}</Notice>}
      onClose={onClose}
    >
      <SelectField
        label="Their role"
        value={role}
        options={CHECKING_ROLES.map((each) => [each, ROLE_LABELS[each]])}
        onChange={setRole}
      />
      <SelectField
        label="Tasks"
        value={task}
        options={[
          ['', 'All that have solutions or sample answers'],
          ...tasks.items.map(({ id }) => [id, id] as const),
        ]}
        onChange={setTask}
      />
      <Failure error={tasks.error} />
      {field}
    </JobDialog>
  )
}

export function PurgeDialog({ suite, onClose }: PackDialogProps): ReactNode {
  const [unreturned, setUnreturned] = useState<'keep' | 'discard'>('keep')
  const { out, field } = useDestination()
  const received = useCall('packs.list', {}).data?.received
  return (
    <JobDialog
      title={`Purge ${received?.find((work) => work.suite === suite)?.title ?? 'this job'}`}
      description="Deletes its tasks, its traces and your work on them for good, and signs a receipt. Wait until whoever sent the job has merged your last pack."
      verb="Purge and sign"
      method="packs.purge"
      input={{ suite, discard: unreturned === 'discard', out }}
      result={(purged) => <Notice tone="good">{purgedSummary(purged)}</Notice>}
      onClose={onClose}
    >
      <SelectField
        label="If some work was never returned"
        value={unreturned}
        options={[
          ['keep', 'Stop, and purge nothing'],
          ['discard', 'Discard it'],
        ]}
        onChange={setUnreturned}
      />
      {field}
    </JobDialog>
  )
}

export function ReturnPackDialog({
  suite,
  role,
  onClose,
}: PackDialogProps & { role: CheckingRole | null }): ReactNode {
  const { out, field } = useDestination()
  return (
    <JobDialog
      title={role ? `Sign as the ${role}` : 'Return your grades'}
      description={
        role
          ? "Runs the tasks' solutions in the sandbox, and packs your signed result."
          : 'The pack holds your saved grades, notes and attachments. Drafts stay here.'
      }
      verb="Make the pack"
      method="packs.return"
      input={{ suite, out }}
      result={(returned) => (
        <Notice tone={returned.failed.length > 0 ? 'warn' : 'good'}>{returnedSummary(returned)}</Notice>
      )}
      onClose={onClose}
    >
      {field}
    </JobDialog>
  )
}
