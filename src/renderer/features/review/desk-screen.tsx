import { useKeysAhead } from './use-keys-ahead.ts'
import './review.css'
import { CircleCheck } from 'lucide-react'
import { memo, type ReactNode, startTransition, useEffect, useLayoutEffect, useState } from 'react'
import { type StoreApi, useStore } from 'zustand'
import { nextOpen, type OpenQueue, type QueueItem } from '#shared/model/queue.ts'
import { counted } from '#shared/text/display.ts'
import { IsShowing, useCommands } from '../../app/commands.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Key } from '../../ui/key.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ComparedItem } from './compared-item.tsx'
import { forgetAllItems, prefetchItem } from './desk-data.ts'
import { createDesk, type Desk } from './desk-store.ts'
import { GradedItem, type ItemProps } from './graded-item.tsx'
import { QueueList } from './queue-list.tsx'
import { useAfterPaint } from './use-after-paint.ts'

export function DeskScreen({ queue }: { queue: string }): ReactNode {
  const query = useCall('queues.open', { queue }, { fresh: true })
  return <Loaded query={query}>{(opened) => <OpenDesk queue={opened} />}</Loaded>
}

function OpenDesk({ queue }: { queue: OpenQueue }): ReactNode {
  const [store] = useState(() => createDesk(queue))
  const desk = useStore(store)
  const { items, current, visits } = desk
  const item = items.find((each) => each.id === current)
  const flagged = items.filter((each) => each.flagged)
  const openFlagged = (): void => {
    const next =
      items.slice(items.findIndex((each) => each.id === current) + 1).find((each) => each.flagged) ??
      flagged[0]
    if (next) desk.open(next.id)
  }
  useCommands('Queue', [
    { label: 'Previous trace', keys: ['KeyH'], run: () => desk.step(-1) },
    { label: 'Next trace', keys: ['KeyL'], run: () => desk.step(1) },
    { label: 'Next flagged trace', keys: ['Shift+KeyG'], run: openFlagged },
    { label: 'Undo the last grade or skip', keys: ['KeyZ', 'Mod+KeyZ'], run: desk.undo },
  ])

  // The next item is read and laid out unseen while this one is judged, so that moving on only has to paint it.
  const keyOf = ({ id }: QueueItem): string => `${id} ${(id === left?.id ? settled.visits : visits)[id] ?? 0}`
  // All else that a move brings, such as taking the last item down, waits until that paint is done.
  const settled = useAfterPaint(desk)
  const left = settled.items.find((each) => each.id === settled.current && each.id !== current)
  const next = nextOpen(settled.items, settled.current)
  const nextKey = next && keyOf(next)
  const [readyKey, setReadyKey] = useState<string>()
  useEffect(() => {
    if (!next) return undefined
    let isWanted = true
    const readAhead = async (): Promise<void> => {
      if ((await prefetchItem(next)) && isWanted) startTransition(() => setReadyKey(nextKey))
    }
    const idle = requestIdleCallback(readAhead, { timeout: 200 })
    return () => {
      isWanted = false
      cancelIdleCallback(idle)
    }
  }, [nextKey, settled.visits])
  // Or the next key would be typed into the note of the item that was left.
  useLayoutEffect(
    () => document.querySelector<HTMLElement>('.desk-item:not([data-showing]) :focus')?.blur(),
    [current],
  )
  useEffect(() => forgetAllItems, [])
  useKeysAhead(store, settled.current)

  const drawn = [left ?? [], item ?? [], (readyKey === nextKey && next?.id !== current && next) || []].flat()
  return (
    <div className="desk">
      <QueueList queue={queue} desk={settled} />
      {drawn.map((each) => (
        <div
          key={keyOf(each)}
          className="desk-item"
          data-showing={each === item || undefined}
          inert={each.id !== settled.current}
          aria-hidden={each.id !== settled.current}
        >
          <DeskItem
            queue={queue}
            item={settled.items.find(({ id }) => id === each.id) ?? each}
            store={store}
            error={each === item ? desk.error : null}
          />
        </div>
      ))}
      {!item && (
        <Finished fromPack={queue.fromPack} desk={desk} flagged={flagged.length} onFlagged={openFlagged} />
      )}
    </div>
  )
}

const DeskItem = memo(function DeskItem({
  store,
  ...props
}: Omit<ItemProps, 'desk'> & { store: StoreApi<Desk> }): ReactNode {
  const [isShowing] = useState(() => () => store.getState().current === props.item.id)
  const Item = props.queue.kind === 'compare' ? ComparedItem : GradedItem
  return (
    <IsShowing value={isShowing}>
      <Item {...props} desk={store.getInitialState()} />
    </IsShowing>
  )
})

function Finished({
  fromPack,
  desk,
  flagged,
  onFlagged,
}: {
  fromPack: boolean
  desk: Desk
  flagged: number
  onFlagged(): void
}): ReactNode {
  const open = desk.items.filter((item) => !item.verdict)
  const actions = (
    <>
      {open.length > 0 && (
        <Button kind="primary" autoFocus onClick={desk.advance}>
          Come back to {open.length > 1 ? 'them' : 'it'}
        </Button>
      )}
      {flagged > 0 && (
        <Button onClick={onFlagged}>
          See {counted(flagged, 'flagged trace')} <Key stroke="Shift+KeyG" />
        </Button>
      )}
      <Button onClick={() => go({ name: 'queues' })}>Back to the queues</Button>
      {(fromPack || desk.items.length === 0) && (
        <Button onClick={() => go({ name: 'packs' })}>Go to Team</Button>
      )}
      <Failure error={desk.error} />
    </>
  )
  // Whoever reads that they are done may close the window.
  const done = desk.saving > 0 ? 'Saving…' : 'Nothing is left for you here'
  return (
    <Empty
      icon={CircleCheck}
      title={open.length > 0 ? `${counted(open.length, 'trace')} left` : done}
      action={actions}
    >
      {desk.items.length === 0
        ? 'Every trace of this queue has been given to other reviewers.'
        : `Pick a trace on the left to look at it again.${fromPack ? ' Return your grades from Team.' : ''}`}
    </Empty>
  )
}
