import { ListChecks, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { OUTCOME_LABELS, OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import { MAX_SEARCH_LENGTH } from '#shared/model/search.ts'
import { STATUS_LABELS, STATUSES, type Status } from '#shared/model/trace.ts'
import { counted } from '#shared/text/display.ts'
import { kindLabel } from '#shared/text/findings.ts'
import { go, showTraces } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Select } from '../../ui/field.tsx'
import { Term } from '../../ui/glossary.tsx'
import { NewQueueDialog } from '../review/new-queue-dialog.tsx'
import { FilterSelects } from './filter-selects.tsx'
/** Takes the list's text and filters to the search, which also reads what the traces hold. */
export function searchFor({ text = '', model, task, split, result }: TraceFilter): void {
  go(
    { name: 'search' },
    {
      search: { text: text.trim(), isEverywhere: false, filter: { model, task, split, result }, pages: [0] },
    },
  )
}

interface Props {
  suite: SuiteSummary
  filter: TraceFilter
  children: ReactNode
}

export function FilterBar({ suite, filter, children }: Props): ReactNode {
  const [isQueuing, setQueuing] = useState(false)
  const count = useCall('traces.count', { suite: suite.id, filter }).data
  const choices = useCall('traces.choices', { suite: suite.id }).data
  const change = (part: TraceFilter): void => showTraces({ ...filter, ...part })
  // A filter with nothing to choose from is not offered.
  const choice = (
    name: keyof NonNullable<typeof choices>,
    label: string,
    show: (value: string) => string = String,
  ): ReactNode => {
    const values = [...new Set([...(choices?.[name] ?? []), ...(filter[name] ? [filter[name]] : [])])]
    return (
      values.length > 0 && (
        <Select<string>
          aria-label={label}
          value={filter[name] ?? ''}
          options={[
            ['', `Any ${label.toLowerCase()}`],
            ...values.map((value) => [value, show(value)] as const),
          ]}
          onChange={(value) => change({ [name]: value || undefined })}
        />
      )
    )
  }
  const narrowed = (name: keyof TraceFilter, to: string): ReactNode =>
    filter[name] && (
      <button
        type="button"
        className="button task-filter"
        title="Remove this filter"
        onClick={() => change({ [name]: undefined })}
      >
        <span className="clip">{to}</span>
        <X />
      </button>
    )
  return (
    <search className="filter-bar bar stack">
      <h1 className="unseen">Traces</h1>
      <div className="row">
        <input
          type="search"
          aria-label="Search traces"
          placeholder="Type an id or a model. Enter also searches transcripts, patches and notes"
          autoComplete="off"
          maxLength={MAX_SEARCH_LENGTH}
          value={filter.text ?? ''}
          onChange={(event) => change({ text: event.target.value || undefined })}
          onKeyDown={(event) => event.key === 'Enter' && !event.nativeEvent.isComposing && searchFor(filter)}
        />
        <span className="spacer" />
        <span className="muted figure" role="status">
          {count !== undefined && <Term of="trace">{counted(count, 'trace')}</Term>}
        </span>
        {children}
        <Button icon={ListChecks} disabled={!count} onClick={() => setQueuing(true)}>
          Queue these
        </Button>
      </div>
      <div className="row wrapping">
        <FilterSelects models={suite.models} filter={filter} onChange={change} />
        <Select<Status | ''>
          aria-label="Status"
          value={filter.status ?? ''}
          options={[
            ['', 'Any ending'],
            ...STATUSES.map((status) => [status, STATUS_LABELS[status]] as const),
          ]}
          onChange={(status) => change({ status: status || undefined })}
        />
        <Select<Outcome | 'true' | 'false' | ''>
          aria-label="Grade"
          value={filter.outcome ?? `${filter.graded ?? ''}`}
          options={[
            ['', 'Any grade'],
            ['true', 'Graded'],
            ['false', 'Ungraded'],
            ...OUTCOMES.map((each) => [each, OUTCOME_LABELS[each]] as const),
          ]}
          onChange={(chosen) =>
            change({
              outcome: OUTCOMES.find((each) => each === chosen),
              graded: chosen === 'true' || (chosen === 'false' ? false : undefined),
            })
          }
        />
        {choice('failureReason', 'Failure reason')}
        {choice('finding', 'Finding', kindLabel)}
        {choice('domain', 'Domain')}
        {choice('difficulty', 'Difficulty')}
        {narrowed('task', `${filter.task}`)}
        {narrowed('category', `${filter.category}`)}
        {narrowed('sampledFor', `To review: ${kindLabel(filter.sampledFor ?? '')}`)}
        {filter.model && narrowed('outscoredBy', `Where ${filter.outscoredBy} did better`)}
        {narrowed('passedBy', `Tasks passed by ${filter.passedBy}`)}
      </div>
      {isQueuing && <NewQueueDialog suite={suite} filter={filter} onClose={() => setQueuing(false)} />}
    </search>
  )
}
