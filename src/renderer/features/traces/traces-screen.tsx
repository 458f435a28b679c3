import { showCounted } from '#shared/text/counting.ts'
import { CountBadge } from '../../ui/badges.tsx'
import './traces.css'
import { SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { OUTCOME_LABELS } from '#shared/model/grade.ts'
import type { TraceSummary } from '#shared/model/trace.ts'
import { showCost, showCount, showDuration, UNKNOWN } from '#shared/text/display.ts'
import { go, showTraces, useNavigation } from '../../app/navigation.ts'
import { usePages } from '../../client/queries.ts'
import { SplitBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Loading, Unloaded } from '../../ui/loaded.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { FirstSteps } from '../suite/first-steps.tsx'
import { FilterBar } from './filter-bar.tsx'

const HEADING = (
  <div className="list-row heading">
    {['Task', 'Model', 'Split', 'Result'].map((name) => (
      <span key={name}>{name}</span>
    ))}
    {['Score', 'Tokens out', 'Cost', 'Time'].map((name) => (
      <span key={name} className="figure">
        {name}
      </span>
    ))}
    <span />
    <span>Grade</span>
  </div>
)

export function TracesScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const filter = useNavigation((navigation) => navigation.filter)
  const traces = usePages('traces.list', { suite: suite.id, filter })
  if (suite.traces === 0) return <FirstSteps hasSuite />
  return (
    <div className="with-bar">
      <FilterBar suite={suite} filter={filter} />
      {traces.error ? (
        <Unloaded query={traces} />
      ) : traces.items.length === 0 && !traces.loading ? (
        <Empty
          icon={SearchX}
          title="No trace matches"
          action={<Button onClick={() => showTraces({})}>Clear the filters</Button>}
        >
          Loosen a filter, or search for part of a task's id.
        </Empty>
      ) : (
        <VirtualList
          key={JSON.stringify(filter)}
          label="Traces"
          items={traces.items}
          rowHeight={36}
          columns="minmax(0, 1fr) minmax(0, 1fr) 84px 100px 76px 72px 68px 60px 0 140px"
          heading={
            <>
              {HEADING}
              {traces.loading && (
                <div>
                  <Loading />
                </div>
              )}
            </>
          }
          onNearEnd={traces.loadMore}
        >
          {(trace) => <Row trace={trace} />}
        </VirtualList>
      )}
    </div>
  )
}

function Row({ trace }: { trace: TraceSummary }): ReactNode {
  const trial =
    trace.epoch !== null && trace.epoch > 1
      ? `epoch ${trace.epoch}`
      : trace.runSeed !== null && `seed ${trace.runSeed}`
  return (
    <button type="button" className="list-row" onClick={() => go({ name: 'trace', traceId: trace.traceId })}>
      <span className="clip" title={trace.task}>
        {trace.task}
        {trial && <span className="muted"> · {trial}</span>}
        {(trace.status === 'failed' || trace.status === 'timeout') && (
          <span className="warn"> · {trace.status}</span>
        )}
      </span>
      <span className="clip muted" title={trace.model ?? undefined}>
        {trace.model ?? 'Model unknown'}
      </span>
      <SplitBadge split={trace.split} />
      <CountBadge trace={trace} />
      <span className="figure">{showCounted(trace)}</span>
      <span className="figure muted">{showCount(trace.outputTokens)}</span>
      <span className="figure muted">{showCost(trace.costUsd)}</span>
      <span className="figure muted">{showDuration(trace.latencyMs)}</span>
      <span />
      <span className={trace.outcome ? 'clip' : 'muted'}>
        {trace.outcome ? OUTCOME_LABELS[trace.outcome] : UNKNOWN}
      </span>
    </button>
  )
}
