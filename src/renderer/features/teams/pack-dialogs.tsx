import { type ReactNode, useState } from 'react'
import { counted } from '#shared/display.ts'
import { madeSummary, returnedSummary } from '#shared/team-summaries.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { NumberField, SelectField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { useDestination } from './destination.tsx'

export interface SuiteDialogProps {
  suite: string
  onClose(): void
}

export function MakePackDialog({ suite, to, onClose }: SuiteDialogProps & { to: string }): ReactNode {
  const listed = useCall('queues.list', { suite })
  const [chosen, setChosen] = useState('')
  const [limit, setLimit] = useState<number | null>(null)
  const { out, field } = useDestination()
  if (listed.isPending) return null
  const queues = listed.data?.filter(({ kind }) => kind !== 'adjudicate') ?? []
  const queue = queues.find(({ id }) => id === chosen) ?? queues[0]
  const title = `Make a pack for ${to}`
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
      description="Only their vault can open it. Each holdout in it is recorded as exposed to them."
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

export function ReturnPackDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const { out, field } = useDestination()
  return (
    <JobDialog
      title="Return your grades"
      description="The pack holds your saved grades, notes and attachments. Drafts stay here."
      verb="Make the pack"
      method="packs.return"
      input={{ suite, out }}
      result={(returned) => <Notice tone="good">{returnedSummary(returned)}</Notice>}
      onClose={onClose}
    >
      {field}
    </JobDialog>
  )
}
