import { useMutation } from '@tanstack/react-query'
import { Eraser } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Erasure } from '#shared/api/upkeep.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { showTime } from '#shared/text/display.ts'
import { finishBeforeLock } from '../../app/lock-state.ts'
import { call } from '../../client/core.ts'
import { useCall } from '../../client/queries.ts'
import { Empty } from '../../ui/empty.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { SaveStatus } from '../../ui/save-status.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { ExampleChoice } from '../grading/example-choice.tsx'
import { GradeHistory } from '../grading/grade-history.tsx'
import { LedgerSection } from '../grading/ledger-section.tsx'
import { Provenance } from '../grading/provenance.tsx'
import { Reviewing } from '../grading/reviewing.tsx'
import { fieldsOf, type GradeFields, useGrade } from '../grading/use-grade.ts'
import { Masked } from '../holdouts/masked.tsx'
import { EraseDialog } from './erase-dialog.tsx'
import { TaskSection } from './task-section.tsx'
import { TraceHeader } from './trace-header.tsx'

export function TraceScreen({ traceId }: { traceId: string }): ReactNode {
  // Never from the cache: the form starts from the trace's draft, which changes without notice.
  const query = useCall('traces.get', { traceId }, { fresh: true })
  const erasure = useCall('traces.erasure', { traceId })
  const [isErasing, setErasing] = useState(false)
  const layout = (trace: TraceDetail, erased: Erasure | null): ReactNode => {
    const header = <TraceHeader trace={trace} onErase={() => setErasing(true)} />
    if (!erased && !trace.masked) return <OpenTrace trace={trace} header={header} refresh={query.refetch} />
    return (
      <ClosedTrace trace={trace} header={header}>
        {erased ? (
          <Empty icon={Eraser} title="Its content was erased">
            On {showTime(erased.erasedAt)}: “{erased.reason}”. Its score and outcomes still count.
          </Empty>
        ) : (
          <Masked suite={trace.suite} task={trace.task} />
        )}
      </ClosedTrace>
    )
  }
  return (
    <>
      <Loaded query={query}>
        {(trace) => <Loaded query={erasure}>{(erased) => layout(trace, erased)}</Loaded>}
      </Loaded>
      {isErasing && <EraseDialog traceId={traceId} onClose={() => setErasing(false)} />}
    </>
  )
}

interface Props {
  trace: TraceDetail
  header: ReactNode
}

function OpenTrace({ trace, header, refresh }: Props & { refresh(): Promise<unknown> }): ReactNode {
  const grade = useGrade(trace)
  const saving = useMutation({
    async mutationFn() {
      await grade.settled()
      await call('grades.save', { traceId: trace.traceId, ...(fieldsOf(grade.latest()) as GradeFields) })
      await refresh()
    },
  })
  const save = (): void => {
    if (grade.state !== 'edited' || saving.isPending) return
    finishBeforeLock(saving.mutateAsync().catch(() => {}))
  }
  const status = <SaveStatus state={saving.isPending ? 'saving' : grade.state} />
  return (
    <Reviewing
      trace={trace}
      criteria={[]}
      grade={grade}
      header={header}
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
      <ExampleChoice trace={trace} />
      <GradeHistory grades={trace.grades} />
      <Provenance trace={trace} />
    </Reviewing>
  )
}

function ClosedTrace({ trace, header, children }: Props & { children: ReactNode }): ReactNode {
  return (
    <div className="with-aside">
      <div className="trace-main">
        {header}
        {children}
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
