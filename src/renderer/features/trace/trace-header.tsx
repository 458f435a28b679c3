import { ArrowLeft, ChevronDown, ChevronUp, Eraser } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/model/trace.ts'
import { useCommands } from '../../app/commands.ts'
import { backTo, stay, useNavigation } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Key } from '../../ui/key.tsx'
import { CompareButton } from '../compare/compare-button.tsx'

export function TraceHeader({ trace, onErase }: { trace: TraceDetail; onErase(): void }): ReactNode {
  const { filter, screen } = useNavigation()
  const among = screen.name === 'trace' ? screen.among : undefined
  const neighbours = useCall(
    'traces.neighbours',
    { suite: trace.suite, filter, traceId: trace.traceId },
    { enabled: !among },
  )
  const at = among?.indexOf(trace.traceId) ?? 0
  const { previous, next } = among
    ? { previous: among[at - 1], next: among[at + 1] }
    : (neighbours.data ?? {})
  const open = (traceId: string | null | undefined) => () =>
    traceId && stay({ screen: { name: 'trace', traceId, among } })
  useCommands('Queue', [
    { label: 'Previous trace', keys: ['KeyH'], run: open(previous) },
    { label: 'Next trace', keys: ['KeyL'], run: open(next) },
  ])
  return (
    <header className="row">
      <Button
        kind="quiet"
        icon={ArrowLeft}
        aria-label={among ? 'Back to the search' : 'Back to the traces'}
        onClick={() => backTo({ name: among ? 'search' : 'traces' }, 'traces', 'search')}
      />
      <div className="spacer clip">
        <h1 className="clip" title={trace.task}>
          {trace.task}
        </h1>
        <p className="muted clip">{trace.model ?? 'Model unknown'}</p>
      </div>
      <CountBadge trace={trace} />
      <CompareButton trace={trace} />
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
