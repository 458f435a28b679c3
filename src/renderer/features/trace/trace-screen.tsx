import './trace.css'
import type { ReactNode } from 'react'
import { useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { Evidence } from './evidence.tsx'
import { GradeForm } from './grade-form.tsx'
import { GradeHistory } from './grade-history.tsx'
import { LedgerSection } from './ledger-section.tsx'
import { Provenance } from './provenance.tsx'
import { TaskSection } from './task-section.tsx'
import { TraceHeader } from './trace-header.tsx'

export function TraceScreen({ traceId, owner }: { traceId: string; owner: string }): ReactNode {
  // Never from the cache: the form starts from the trace's draft, which changes without notice.
  const query = useCall('traces.get', { traceId }, { fresh: true })
  return (
    <Loaded query={query}>
      {(trace) => (
        <div className="with-aside">
          <div className="trace-main">
            <TraceHeader trace={trace} />
            <Evidence trace={trace} />
          </div>
          <aside className="trace-aside">
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
            <section className="scroll" aria-label="Details" tabIndex={0}>
              <TaskSection trace={trace} />
              <LedgerSection trace={trace} />
              <GradeHistory grades={trace.grades} />
              <Provenance trace={trace} />
            </section>
            <GradeForm trace={trace} owner={owner} />
          </aside>
        </div>
      )}
    </Loaded>
  )
}
