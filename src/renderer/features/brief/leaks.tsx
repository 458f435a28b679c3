import type { ReactNode } from 'react'
import type { Leak } from '#shared/api/briefs.ts'
import { counted } from '#shared/display.ts'
import { go } from '../../app/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'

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
  if (place.kind !== 'note' && place.kind !== 'trace') return null
  return (
    <Button onClick={() => go({ name: 'trace', traceId: place.traceId })}>
      {place.kind === 'note' ? 'Edit the note' : 'Open the trace'}
    </Button>
  )
}
