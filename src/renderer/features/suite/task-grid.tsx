import { Lock } from 'lucide-react'
import type { ReactNode } from 'react'
import type { GridCell, Selection } from '#shared/api/comparisons.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { RESULT_LABELS, type TraceResult } from '#shared/model/trace.ts'
import { showScore } from '#shared/text/display.ts'
import { go, showTraces } from '../../app/navigation.ts'
import { usePages } from '../../client/queries.ts'
import { RESULT_LOOKS } from '../../ui/badges.tsx'
import { Card } from '../../ui/card.tsx'
import { ModelGrid } from '../../ui/model-grid.tsx'

export function TaskGrid({
  suite,
  only,
  leaderboard,
}: {
  suite: SuiteSummary
  only: Selection
  leaderboard: Leaderboard
}): ReactNode {
  const models = leaderboard.models.map(({ model }) => model)
  const plain =
    !leaderboard.comparison.narrowed && leaderboard.models.every(({ model, name }) => model === name)
  const rows = usePages('suites.grid', { suite: suite.id, only, plain })
  return (
    <Card title="Tasks by model" hint="Pick a result to open its traces." flush>
      <ModelGrid rows={rows} models={models} mostRows={13}>
        {(task) => (
          <>
            <button
              type="button"
              className="row"
              title={task.id}
              onClick={() => go({ name: 'task', task: task.id })}
            >
              <span className="clip">{task.id}</span>
              {task.split === 'holdout' && <Lock className="muted" aria-label="Holdout" />}
            </button>
            {models.map((model) => (
              <Cell key={model} task={task.id} cell={task.cells.find((each) => each.model === model)} />
            ))}
          </>
        )}
      </ModelGrid>
    </Card>
  )
}

function Cell({ task, cell }: { task: string; cell: GridCell | undefined }): ReactNode {
  if (!cell) return <span className="grid-cell muted">Not run</span>
  const scored = cell.traces - cell.errors - cell.unscored
  const result: TraceResult =
    scored === 0 ? (cell.errors > 0 ? 'error' : 'unscored') : cell.passed === scored ? 'passed' : 'not-passed'
  const { icon: Icon, tone } = RESULT_LOOKS[result]
  const isMixed = cell.passed > 0 && cell.passed < scored
  const open = (): void => {
    if (cell.traces > 1) showTraces({ task, model: cell.name })
    else go({ name: 'trace', traceId: cell.traceId }, { filter: { task } })
  }
  return (
    <button
      type="button"
      className={`grid-cell ${isMixed || !tone ? 'mixed' : `tinted ${tone}`}`}
      onClick={open}
    >
      {!isMixed && <Icon aria-label={RESULT_LABELS[result]} />}
      {scored === 0 ? RESULT_LABELS[result] : showScore(cell.score)}
      {scored > 1 && (
        <span>
          · {cell.passed}/{scored}
        </span>
      )}
    </button>
  )
}
