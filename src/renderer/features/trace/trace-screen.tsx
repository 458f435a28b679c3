import './trace.css'
import type { ReactNode } from 'react'
import { useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Masked } from '../holdouts/masked.tsx'
import { Evidence } from './evidence.tsx'
import { GradeForm } from './grade-form.tsx'
import { GradeHistory } from './grade-history.tsx'
import { LedgerSection } from './ledger-section.tsx'
import { Provenance } from './provenance.tsx'
import { Guidance, TaskSection } from './task-section.tsx'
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
            {trace.masked ? <Masked suite={trace.suite} task={trace.task} /> : <Evidence trace={trace} />}
          </div>
          <aside className="trace-aside">
            <ScrollRegion label="Details">
              <TaskSection trace={trace} />
              <LedgerSection trace={trace} />
              <Guidance trace={trace} />
              <GradeHistory grades={trace.grades} />
              <Provenance trace={trace} />
            </ScrollRegion>
            {!trace.masked && <GradeForm trace={trace} owner={owner} />}
          </aside>
        </div>
      )}
    </Loaded>
  )
}
