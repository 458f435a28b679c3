import './review.css'
import { ListChecks, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { QueueSummary } from '#shared/model/queue.ts'
import { queueLabels, showProgress } from '#shared/text/review.ts'
import { useCommands } from '../../app/commands.ts'
import { go } from '../../app/navigation.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Key } from '../../ui/key.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { FirstSteps } from '../suite/first-steps.tsx'
import { NewQueueDialog } from './new-queue-dialog.tsx'

export function QueuesScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const query = useCall('queues.list', { suite: suite.id })
  const [isCreating, setCreating] = useState(false)
  const [removing, setRemoving] = useState<QueueSummary | null>(null)
  useCommands('Queue', [
    suite.traces > 0 && { label: 'New queue', keys: ['KeyN'], run: () => setCreating(true) },
    ...(query.data ?? []).map(({ id, name }) => ({
      label: `Open ${name} (${id})`,
      run: () => go({ name: 'desk', queue: id }),
    })),
  ])
  if (suite.traces === 0) return <FirstSteps suite={suite} />
  const create = (
    <Button kind={query.data?.length ? 'plain' : 'primary'} icon={Plus} onClick={() => setCreating(true)}>
      New queue <Key stroke="KeyN" />
    </Button>
  )
  const unfinished = query.data?.find(({ mine }) => mine.done < mine.total)
  return (
    <>
      <Loaded query={query}>
        {(queues) =>
          queues.length === 0 ? (
            <Empty icon={ListChecks} title="No queue yet" action={create}>
              A queue deals traces to reviewers one at a time, blind and in a fair order, to be graded from
              the keyboard.
            </Empty>
          ) : (
            <ScrollRegion label="Queues">
              <div className="page stack queues">
                <div className="row">
                  <h1 className="spacer">Queues</h1>
                  {create}
                </div>
                {queues.map((queue) => (
                  <QueueCard
                    key={queue.id}
                    queue={queue}
                    isNext={queue === unfinished}
                    onRemove={() => setRemoving(queue)}
                  />
                ))}
              </div>
            </ScrollRegion>
          )
        }
      </Loaded>
      {isCreating && <NewQueueDialog suite={suite} filter={{}} onClose={() => setCreating(false)} />}
      {removing && <RemoveDialog queue={removing} onClose={() => setRemoving(null)} />}
    </>
  )
}

function QueueCard({
  queue,
  isNext,
  onRemove,
}: {
  queue: QueueSummary
  isNext: boolean
  onRemove(): void
}): ReactNode {
  const { id, name, mine } = queue
  return (
    <section className="card section row" aria-label={name}>
      <div className="stack tight spacer">
        <div className="row wrapping">
          <h2 className="clip">{name}</h2>
          {queueLabels(queue).map((label) => (
            <span key={label} className="badge">
              {label}
            </span>
          ))}
        </div>
        <p className="muted">{showProgress(queue)}</p>
      </div>
      <progress aria-label="Your progress" value={mine.done} max={Math.max(1, mine.total)} />
      <Button
        kind={isNext ? 'primary' : 'plain'}
        autoFocus={isNext}
        onClick={() => go({ name: 'desk', queue: id })}
      >
        {mine.done === mine.total ? 'Look back' : mine.done > 0 ? 'Continue' : 'Start'}
      </Button>
      <Button kind="quiet" icon={Trash2} aria-label={`Remove ${name}`} onClick={onRemove} />
    </section>
  )
}

function RemoveDialog({ queue, onClose }: { queue: QueueSummary; onClose(): void }): ReactNode {
  const remove = useAction('queues.remove')
  return (
    <Dialog
      title={`Remove ${queue.name}?`}
      description="Its order, flags and assignments go. Every grade, note and choice stays."
      onClose={onClose}
    >
      <Failure error={remove.error} />
      <div className="row end">
        <Button kind="primary" onClick={() => remove.mutate({ queue: queue.id }, { onSuccess: onClose })}>
          Remove the queue
        </Button>
      </div>
    </Dialog>
  )
}
