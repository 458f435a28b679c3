import {
  ArrowLeft,
  Check,
  Circle,
  Flag,
  Keyboard,
  type LucideIcon,
  Minus,
  SkipForward,
  Undo2,
  X,
} from 'lucide-react'
import { memo, type ReactNode, useEffect, useRef } from 'react'
import { type OpenQueue, paceOf, type QueueItem, SUBMISSION_LABELS } from '#shared/model/queue.ts'
import { showCount } from '#shared/text/display.ts'
import { showTimeLeft } from '#shared/text/review.ts'
import { showKeys } from '../../app/keyboard.tsx'
import { go } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Key } from '../../ui/key.tsx'
import { type RowsHandle, VirtualList } from '../../ui/virtual-list.tsx'
import type { Desk } from './desk-store.ts'

export const QueueList = memo(function QueueList({
  queue,
  desk,
}: {
  queue: OpenQueue
  desk: Desk
}): ReactNode {
  const { items, current } = desk
  const rows = useRef<RowsHandle>(null)
  const at = items.findIndex((item) => item.id === current)
  useEffect(() => {
    const frame = requestAnimationFrame(() => at >= 0 && rows.current?.scrollTo(at))
    return () => cancelAnimationFrame(frame)
  }, [at])
  const done = items.filter((item) => item.verdict).length
  const pace = paceOf(items)
  return (
    <nav className="queue-list" aria-label="Queue">
      <header className="row">
        <Button
          kind="quiet"
          icon={ArrowLeft}
          aria-label="Back to the queues"
          onClick={() => go({ name: 'queues' })}
        />
        <strong className="clip" title={queue.name}>
          {queue.name}
        </strong>
      </header>
      <VirtualList ref={rows} label="Traces of the queue" items={items} rowHeight={30} overscan={4}>
        {(item) => <Row item={item} isCurrent={item.id === current} onOpen={desk.open} />}
      </VirtualList>
      <footer className="stack tight">
        <p role="status" className="muted small clip" title={desk.done}>
          {desk.saving > 0 ? 'Saving…' : desk.done}
        </p>
        <progress aria-label="Progress" value={done} max={Math.max(1, items.length)} />
        <p className="small">
          <strong>
            {showCount(done)} of {showCount(items.length)}
          </strong>
          {pace !== null && done < items.length && (
            <span className="muted">, {showTimeLeft(pace * (items.length - done))}</span>
          )}
        </p>
        <div className="row">
          <Button kind="quiet" icon={Undo2} onClick={desk.undo}>
            Undo <Key stroke="KeyZ" />
          </Button>
          <span className="spacer" />
          <Button kind="quiet" icon={Keyboard} aria-label="Keys" onClick={showKeys}>
            <Key stroke="?" />
          </Button>
        </div>
      </footer>
    </nav>
  )
})

interface RowProps {
  item: QueueItem
  isCurrent: boolean
  onOpen(id: string): void
}

const MARKED_DOWN: Record<string, [LucideIcon, string]> = { rejected: [X, 'bad'], partial: [Minus, 'warn'] }

const Row = memo(function Row({ item, isCurrent, onOpen }: RowProps): ReactNode {
  const { id, task, verdict, skipped, flagged } = item
  const [Icon, tone] = verdict
    ? (MARKED_DOWN[verdict] ?? [Check, 'good'])
    : [skipped ? SkipForward : Circle, 'muted']
  const state = verdict ? SUBMISSION_LABELS[verdict] : skipped ? 'Skipped' : 'Open'
  return (
    <button
      type="button"
      className="queue-row row"
      // H and L move through the list, which would otherwise be a long way round for Tab.
      tabIndex={-1}
      aria-current={isCurrent || undefined}
      aria-label={`${task}: ${state}${flagged ? ', flagged' : ''}`}
      title={`${task}: ${state}`}
      onClick={() => onOpen(id)}
    >
      <Icon className={tone} />
      <span className="clip spacer">{task}</span>
      {flagged && <Flag className="warn" />}
    </button>
  )
})
