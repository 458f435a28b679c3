import { useMutation } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/trace.ts'
import { finishBeforeLock } from '../../app/sitting.ts'
import { call } from '../../client/core.ts'
import { useCall } from '../../client/queries.ts'
import { Loaded } from '../../ui/loaded.tsx'
import { SaveStatus } from '../../ui/save-status.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Masked } from '../holdouts/masked.tsx'
import { GradeHistory } from './grade-history.tsx'
import { LedgerSection } from './ledger-section.tsx'
import { Provenance } from './provenance.tsx'
import { Reviewing } from './reviewing.tsx'
import { TaskSection } from './task-section.tsx'
import { TraceHeader } from './trace-header.tsx'
import { fieldsOf, type GradeFields, useGrade } from './use-grade.ts'

export function TraceScreen({ traceId }: { traceId: string }): ReactNode {
  // Never from the cache: the form starts from the trace's draft, which changes without notice.
  const query = useCall('traces.get', { traceId }, { fresh: true })
  return (
    <Loaded query={query}>
      {(trace) =>
        trace.masked ? <MaskedTrace trace={trace} /> : <OpenTrace trace={trace} refresh={query.refetch} />
      }
    </Loaded>
  )
}

function OpenTrace({ trace, refresh }: { trace: TraceDetail; refresh(): Promise<unknown> }): ReactNode {
  const grade = useGrade(trace)
  const saving = useMutation({
    async mutationFn(fields: GradeFields) {
      await grade.settled()
      await call('grades.save', { traceId: trace.traceId, ...fields })
      await refresh()
    },
  })
  const save = (): void => {
    if (grade.state !== 'edited' || saving.isPending) return
    finishBeforeLock(saving.mutateAsync(fieldsOf(grade.latest()) as GradeFields).catch(() => {}))
  }
  const status = <SaveStatus state={saving.isPending ? 'saving' : grade.state} />
  return (
    <Reviewing
      trace={trace}
      criteria={[]}
      grade={grade}
      header={<TraceHeader trace={trace} />}
      above={
        <>
          <TaskSection trace={trace} />
          <LedgerSection trace={trace} />
        </>
      }
      submitting={{ title: 'Your grade', verb: 'Save', status, error: saving.error }}
      onSubmit={save}
      refresh={refresh}
    >
      <GradeHistory grades={trace.grades} />
      <Provenance trace={trace} />
    </Reviewing>
  )
}

function MaskedTrace({ trace }: { trace: TraceDetail }): ReactNode {
  return (
    <div className="with-aside">
      <div className="trace-main">
        <TraceHeader trace={trace} />
        <Masked suite={trace.suite} task={trace.task} />
      </div>
      <aside>
        <ScrollRegion label="Details">
          <TaskSection trace={trace} />
          <LedgerSection trace={trace} />
          <GradeHistory grades={trace.grades} />
          <Provenance trace={trace} />
        </ScrollRegion>
      </aside>
    </div>
  )
}
