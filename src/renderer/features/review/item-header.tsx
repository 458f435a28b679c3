import { Eye, EyeOff, Flag, SkipForward } from 'lucide-react'
import type { ReactNode } from 'react'
import type { DeskTrace, QueueItem } from '#shared/model/queue.ts'
import { useCommands } from '../../app/commands.ts'
import { Button } from '../../ui/button.tsx'
import { Key } from '../../ui/key.tsx'
import type { DeskActions } from './desk-store.ts'

interface Props {
  item: QueueItem
  trace: DeskTrace
  desk: DeskActions
  /** Stands beside the task in place of the blind badge, once it may be shown. */
  children?: ReactNode
  onUnblind(): void
}

export function ItemHeader({ item, trace, desk, children, onUnblind }: Props): ReactNode {
  const mayUnblind = trace.blind && item.verdict !== null
  useCommands('Queue', [
    { label: 'Skip, and come back later', keys: ['KeyS'], run: desk.skip },
    { label: 'Flag or unflag', keys: ['KeyG'], run: desk.flag },
    trace.blind && {
      label: 'After you submit: show the model and score',
      keys: ['KeyM'],
      run: () => mayUnblind && onUnblind(),
    },
  ])
  const title = trace.packet.title ?? item.task
  return (
    <header className="row item-header">
      <h1 className="clip" title={title}>
        {title}
      </h1>
      {trace.blind && (
        <span
          className="badge"
          title="The model, its score and other people's opinions are withheld until you submit."
        >
          <EyeOff />
          Blind
        </span>
      )}
      {children}
      <span className="spacer" />
      {mayUnblind && (
        <Button kind="quiet" icon={Eye} onClick={onUnblind}>
          Unblind <Key stroke="KeyM" />
        </Button>
      )}
      <Button kind="quiet" icon={Flag} aria-pressed={item.flagged} onClick={desk.flag}>
        Flag <Key stroke="KeyG" />
      </Button>
      <Button kind="quiet" icon={SkipForward} onClick={desk.skip}>
        Skip <Key stroke="KeyS" />
      </Button>
    </header>
  )
}
