import type { ReactNode } from 'react'
import type { TraceSummary } from '#shared/model/trace.ts'
import { explainCount, showCounted } from '#shared/text/counting.ts'
import { go, showTraces } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Card } from '../../ui/card.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Failure } from '../../ui/notice.tsx'

const MODELS_SHOWN = 24

/** Each model's latest answer, side by side. */
export function Attempts({ suite, task }: { suite: string; task: string }): ReactNode {
  const listed = useCall('traces.list', { suite, filter: { task }, limit: 5000 })
  const traces = listed.data?.items ?? []
  const latest = [...new Map(traces.map((trace) => [trace.model, trace])).values()].slice(0, MODELS_SHOWN)
  return (
    <Card
      title="Answers"
      hint="Each model's latest."
      action={
        traces.length > latest.length && (
          <button type="button" className="link" onClick={() => showTraces({ task })}>
            See every trace
          </button>
        )
      }
    >
      <Loaded query={listed}>
        {() => latest.length === 0 && <p className="muted">No model has attempted this task yet.</p>}
      </Loaded>
      <div className="tiles">
        {latest.map((trace) => (
          <Attempt key={trace.traceId} trace={trace} />
        ))}
      </div>
    </Card>
  )
}

function Attempt({ trace }: { trace: TraceSummary }): ReactNode {
  const { data, error } = useCall('traces.get', { traceId: trace.traceId }, { fresh: true })
  const output = data?.output
  const open = (): void => go({ name: 'trace', traceId: trace.traceId }, { filter: { task: trace.task } })
  return (
    <div className="ledger-row stack tight">
      <div className="row">
        <button type="button" className="link clip spacer" onClick={open}>
          {trace.model ?? 'Model unknown'}
        </button>
        <span className="figure">{!trace.earlier && showCounted(trace)}</span>
        <CountBadge trace={trace} />
      </div>
      {trace.earlier && <p className="small">{explainCount(trace)}</p>}
      <Failure error={error} />
      {output && (
        <div className="muted small">
          <LongText text={output.trim()} limit={350} />
        </div>
      )}
    </div>
  )
}
