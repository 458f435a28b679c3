import { Columns2 } from 'lucide-react'
import { useState } from 'react'
import { showCounted } from '#shared/text/counting.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { searchFor } from './filter-bar.tsx'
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
  // While two are being picked to compare, the first of them.
  const [picked, setPicked] = useState<{ first?: string }>()
  const choose = (traceId: string): void => {
    if (!picked) go({ name: 'trace', traceId })
    else if (picked.first && picked.first !== traceId) go({ name: 'compare', a: picked.first, b: traceId })
    else setPicked({ first: picked.first ? undefined : traceId })
  }
  if (suite.traces === 0) return <FirstSteps suite={suite} />
  return (
    <div className="with-bar">
      <FilterBar suite={suite} filter={filter}>
        <Button
          icon={Columns2}
          aria-pressed={picked !== undefined}
          onClick={() => setPicked(picked ? undefined : {})}
        >
          {picked ? `Pick the ${picked.first ? 'second' : 'first'} trace` : 'Compare two'}
        </Button>
      </FilterBar>
      {traces.error ? (
        <Unloaded query={traces} />
      ) : traces.items.length === 0 && !traces.loading ? (
        <Empty
          icon={SearchX}
          title="No trace matches"
          action={
            <>
              {filter.text && (
                <Button kind="primary" onClick={() => searchFor(filter)}>
                  Search transcripts, patches and notes
                </Button>
              )}
              <Button onClick={() => showTraces({})}>Clear the filters</Button>
            </>
          }
        >
          {filter.text ? 'No id or model holds that text.' : 'Loosen a filter.'}
        </Empty>
      ) : (
        <VirtualList
          key={JSON.stringify(filter)}
          label="Traces"
          keepsScroll
          items={traces.items}
          rowHeight={36}
          columns="minmax(0, 3fr) minmax(0, 2fr) 84px 100px 76px 72px 68px 60px 0 124px"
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
          {(trace) => <Row trace={trace} isPicked={picked?.first === trace.traceId} onChoose={choose} />}
        </VirtualList>
      )}
    </div>
  )
}

function Row({
  trace,
  isPicked,
  onChoose,
}: {
  trace: TraceSummary
  isPicked: boolean
  onChoose(traceId: string): void
}): ReactNode {
  const trial =
    trace.epoch !== null && trace.epoch > 1
      ? `epoch ${trace.epoch}`
      : trace.runSeed !== null && `seed ${trace.runSeed}`
  return (
    <button
      type="button"
      className="list-row"
      aria-current={isPicked || undefined}
      onClick={() => onChoose(trace.traceId)}
    >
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
        {trace.hasDraft && <span className="badge warn">Draft</span>}{' '}
        {trace.outcome ? OUTCOME_LABELS[trace.outcome] : !trace.hasDraft && UNKNOWN}
      </span>
    </button>
  )
}
