import { ListChecks, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { STATUSES, type Status } from '#shared/model/trace.ts'
import { counted } from '#shared/text/display.ts'
import { kindLabel } from '#shared/text/findings.ts'
import { showTraces } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Select } from '../../ui/field.tsx'
import { NewQueueDialog } from '../review/new-queue-dialog.tsx'
import { FilterSelects } from './filter-selects.tsx'

export function FilterBar({ suite, filter }: { suite: SuiteSummary; filter: TraceFilter }): ReactNode {
  const [isQueuing, setQueuing] = useState(false)
  const count = useCall('traces.count', { suite: suite.id, filter }).data
  const change = (part: TraceFilter): void => showTraces({ ...filter, ...part })
  return (
    <search className="filter-bar bar row wrapping">
      <h1 className="unseen">Traces</h1>
      <input
        type="search"
        aria-label="Search traces"
        placeholder="Search by task, model or trace id"
        autoComplete="off"
        maxLength={500}
        value={filter.text ?? ''}
        onChange={(event) => change({ text: event.target.value || undefined })}
      />
      <FilterSelects models={suite.models} filter={filter} onChange={change} />
      <Select<Status | ''>
        aria-label="Status"
        value={filter.status ?? ''}
        options={[['', 'Any status'], ...STATUSES.map((status) => [status, status] as const)]}
        onChange={(status) => change({ status: status || undefined })}
      />
      <Select
        aria-label="Grade"
        value={String(filter.graded ?? '')}
        options={[
          ['', 'Graded or not'],
          ['true', 'Graded'],
          ['false', 'Ungraded'],
        ]}
        onChange={(graded) => change({ graded: graded ? graded === 'true' : undefined })}
      />
      <span className="spacer" />
      <span className="muted figure" role="status">
        {count !== undefined && counted(count, 'trace')}
      </span>
      <Button icon={ListChecks} disabled={!count} onClick={() => setQueuing(true)}>
        Queue these
      </Button>
      <div className="narrowings row">
        {filter.task && <Narrowed to={filter.task} onClear={() => change({ task: undefined })} />}
        {filter.finding && (
          <Narrowed to={kindLabel(filter.finding)} onClear={() => change({ finding: undefined })} />
        )}
        {filter.sampledFor && (
          <Narrowed
            to={`To review: ${kindLabel(filter.sampledFor)}`}
            onClear={() => change({ sampledFor: undefined })}
          />
        )}
        {filter.failureReason && (
          <Narrowed to={filter.failureReason} onClear={() => change({ failureReason: undefined })} />
        )}
        {filter.passedBy && (
          <Narrowed
            to={`Tasks passed by ${filter.passedBy}`}
            onClear={() => change({ passedBy: undefined })}
          />
        )}
      </div>
      {isQueuing && <NewQueueDialog suite={suite} filter={filter} onClose={() => setQueuing(false)} />}
    </search>
  )
}

/** A choice that another screen made. */
function Narrowed({ to, onClear }: { to: string; onClear(): void }): ReactNode {
  return (
    <button type="button" className="button task-filter" title="Remove this filter" onClick={onClear}>
      <span className="clip">{to}</span>
      <X />
    </button>
  )
}
