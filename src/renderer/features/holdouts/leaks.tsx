import type { ReactNode } from 'react'
import type { Leak } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'

/** An error, drawn as the gate's findings where that is what it is. */
export function FailureOrLeaks({ error }: { error: Error | null }): ReactNode {
  const leaks = error instanceof HoldfastError && error.code === 'blocked' && error.details
  return Array.isArray(leaks) ? <Leaks leaks={leaks} /> : <Failure error={error} />
}

export function Leaks({ leaks }: { leaks: Leak[] }): ReactNode {
  return (
    <div className="stack">
      <Notice tone="bad">
        <strong>Held back.</strong> {counted(leaks.length, 'passage')} would give a holdout away. Nothing
        leaves the vault until that is mended.
      </Notice>
      {leaks.map((leak) => (
        <div key={JSON.stringify(leak)} className="card section stack">
          <p className="wrap">
            <mark>{leak.passage}</mark>
          </p>
          <div className="row">
            <p className="muted wrap spacer">
              This is from the {leak.secret} of the holdout {leak.task}. {leak.fix}
            </p>
            <Mend place={leak.place} />
          </div>
        </div>
      ))}
    </div>
  )
}

function Mend({ place }: Pick<Leak, 'place'>): ReactNode {
  switch (place.kind) {
    case 'note':
    case 'trace':
      return (
        <Button onClick={() => go({ name: 'trace', traceId: place.traceId })}>
          {place.kind === 'note' ? 'Edit the note' : 'Open the trace'}
        </Button>
      )
    case 'task':
      return <Button onClick={() => go({ name: 'task', task: place.task })}>Open the task</Button>
    case 'brief':
    case 'suite':
      return null
  }
}
