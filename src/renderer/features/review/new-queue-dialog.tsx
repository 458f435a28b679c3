import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { MAX_QUEUE_ITEMS, type QueueOrder } from '#shared/model/queue.ts'
import { counted } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  suite: SuiteSummary
  filter: TraceFilter
  limit?: number
  onClose(): void
}

export function NewQueueDialog({ suite, filter, limit, onClose }: Props): ReactNode {
  const count = useCall('traces.count', { suite: suite.id, filter }).data
  const job = useJob('queues.create')
  const [form, setForm] = useState({
    name: '',
    kind: 'grade' as 'grade' | 'compare',
    order: 'random' as QueueOrder,
    limit: String(limit ?? ''),
    perTrace: '1',
    blind: true,
    withEvidence: true,
  })
  const change = (part: Partial<typeof form>): void => setForm({ ...form, ...part })
  const isPairs = form.kind === 'compare'
  const create = (): void =>
    job.mutate(
      {
        ...form,
        suite: suite.id,
        filter,
        name: form.name.trim() || undefined,
        order: isPairs ? 'random' : form.order,
        limit: form.limit ? Number(form.limit) : undefined,
        perTrace: Number(form.perTrace),
      },
      // With several reviewers, the next step may be a pack and not the desk.
      {
        onSuccess: ({ id, perTrace }) => {
          onClose()
          go(perTrace > 1 ? { name: 'queues' } : { name: 'desk', queue: id })
        },
      },
    )
  const isFiltered = Object.values(filter).some((value) => value !== undefined)
  const traces = count === undefined ? 'the traces' : counted(count, 'trace')
  return (
    <Dialog
      title="New queue"
      description={
        isFiltered
          ? `From the ${traces} that the filter shows.`
          : `From the suite's ${traces}. To narrow them, filter Traces and press Queue these.`
      }
      busy={job.isPending}
      onClose={onClose}
    >
      <Form onSubmit={create}>
        <TextField
          label="Name"
          hint="Optional. It shows at the desk, so leave the model out."
          autoFocus
          maxLength={200}
          value={form.name}
          onChange={(name) => change({ name })}
        />
        <div className="columns">
          <SelectField
            label="Work"
            value={form.kind}
            options={[
              ['grade', 'Grade each trace'],
              ['compare', 'Compare two models side by side'],
            ]}
            onChange={(kind) => change({ kind })}
          />
          {!isPairs && (
            <SelectField
              label="Order"
              hint={
                form.order === 'impact' &&
                'First what could change the ranking, then where judge and tests disagree.'
              }
              value={form.order}
              options={[
                ['random', 'At random, for each reviewer'],
                ['impact', 'By impact'],
              ]}
              onChange={(order) => change({ order })}
            />
          )}
        </div>
        <div className="columns">
          <TextField
            label="At most"
            type="number"
            min={1}
            max={MAX_QUEUE_ITEMS}
            placeholder="All"
            value={form.limit}
            onChange={(limit) => change({ limit })}
          />
          <TextField
            label={`Reviewers for each ${isPairs ? 'pair' : 'trace'}`}
            type="number"
            min={1}
            max={20}
            required
            value={form.perTrace}
            onChange={(perTrace) => change({ perTrace })}
          />
        </div>
        <label className="choice">
          <input
            type="checkbox"
            checked={form.blind}
            onChange={(event) => change({ blind: event.target.checked })}
          />
          Blind: withhold the model, its score and other opinions until a reviewer submits
        </label>
        <label className="choice">
          <input
            type="checkbox"
            checked={form.withEvidence}
            onChange={(event) => change({ withEvidence: event.target.checked })}
          />
          Leave out traces that hold only a result, with nothing to read
        </label>
        <Failure error={job.error} />
        {job.isPending ? (
          <JobProgress tracked={job.tracked} label="Building the queue" />
        ) : (
          <div className="row end">
            <Button type="submit" kind="primary">
              Build the queue
            </Button>
          </div>
        )}
      </Form>
    </Dialog>
  )
}
