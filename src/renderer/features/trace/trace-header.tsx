import { ArrowLeft, ChevronDown, ChevronUp, Eraser } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/model/trace.ts'
import { useCommands } from '../../app/commands.ts'
import { go, useNavigation } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Key } from '../../ui/key.tsx'

export function TraceHeader({ trace, onErase }: { trace: TraceDetail; onErase(): void }): ReactNode {
  const filter = useNavigation((navigation) => navigation.filter)
  const { previous, next } =
    useCall('traces.neighbours', { suite: trace.suite, filter, traceId: trace.traceId }).data ?? {}
  const open = (traceId: string | null | undefined) => () => traceId && go({ name: 'trace', traceId })
  useCommands('Queue', [
    { label: 'Previous trace', keys: ['KeyH'], run: open(previous) },
    { label: 'Next trace', keys: ['KeyL'], run: open(next) },
  ])
  return (
    <header className="row">
      <Button
        kind="quiet"
        icon={ArrowLeft}
        aria-label="Back to the traces"
        onClick={() => go({ name: 'traces' })}
      />
      <div className="spacer clip">
        <h1 className="clip" title={trace.task}>
          {trace.task}
        </h1>
        <p className="muted clip">{trace.model ?? 'Model unknown'}</p>
      </div>
      <CountBadge trace={trace} />
      <Button kind="quiet" icon={Eraser} aria-label="Erase the content" onClick={onErase} />
      <Button icon={ChevronUp} aria-label="Previous trace" disabled={!previous} onClick={open(previous)}>
        <Key stroke="KeyH" />
      </Button>
      <Button icon={ChevronDown} aria-label="Next trace" disabled={!next} onClick={open(next)}>
        <Key stroke="KeyL" />
      </Button>
    </header>
  )
}
