import { Loader } from 'lucide-react'
import type { ReactNode } from 'react'
import type { RunGridRow, RunSummary } from '#shared/api/runs.ts'
import { RESULT_LABELS, resultOf } from '#shared/model/trace.ts'
import { go } from '../../app/navigation.ts'
import { usePages } from '../../client/queries.ts'
import { RESULT_LOOKS } from '../../ui/badges.tsx'
import { Card } from '../../ui/card.tsx'
import { ModelGrid } from '../../ui/model-grid.tsx'

export function RunGrid({ run }: { run: RunSummary }): ReactNode {
  const rows = usePages('runs.grid', { run: run.run })
  return (
    <Card title="Tasks by model" hint="One mark for each seed. Pick one to open its trace." flush>
      <ModelGrid rows={rows} models={run.models} mostRows={9}>
        {({ task, cells }) => (
          <>
            <span className="clip" title={task}>
              {task}
            </span>
            {cells.map((cell, index) => (
              <Cell key={run.models[index]} cell={cell} />
            ))}
          </>
        )}
      </ModelGrid>
    </Card>
  )
}

function Cell({ cell: { planned, running, traces } }: { cell: RunGridRow['cells'][number] }): ReactNode {
  const waiting = planned - running - traces.length
  return (
    <div className="run-cell">
      {traces.map(({ traceId, score, passed, isError }) => {
        const result = resultOf({ status: isError ? 'error' : 'completed', passed })
        const { icon: Icon, tone } = RESULT_LOOKS[result]
        return (
          <button
            key={traceId}
            type="button"
            className={`grid-cell ${tone ? `tinted ${tone}` : 'mixed'}`}
            title={RESULT_LABELS[result]}
            onClick={() => go({ name: 'trace', traceId })}
          >
            <Icon aria-label={RESULT_LABELS[result]} />
            {score !== null && planned < 3 && wholeScore(score)}
          </button>
        )
      })}
      {running > 0 && (
        <span className="grid-cell mixed" style={{ flex: running }}>
          <Loader aria-label="In flight" />
        </span>
      )}
      {waiting > 0 && (
        <span className="grid-cell muted" style={{ flex: waiting }} title="Not run yet">
          ·
        </span>
      )}
    </div>
  )
}

/** Only a full score shows as 100. */
function wholeScore(score: number): number {
  return score < 100 ? Math.min(99, Math.round(score)) : 100
}
