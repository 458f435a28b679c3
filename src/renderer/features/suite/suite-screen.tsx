import { lazy, Suspense } from 'react'
import type { Selection } from '#shared/api/comparisons.ts'
import { choiceSentence } from '#shared/text/verdicts.ts'
import { Term } from '../../ui/glossary.tsx'
import { MissingResults } from './missing-results.tsx'
import { Progress } from './progress.tsx'
import { SelectionButton } from './selection-button.tsx'
import './suite.css'
import { FileSignature } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { shortReadout } from '#shared/text/at-a-glance.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { cautions } from '#shared/text/readout.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Comparison } from './comparison.tsx'
import { ControlsCard } from './controls.tsx'
import { FirstSteps } from './first-steps.tsx'
import { Standings } from './standings.tsx'
import { TaskGrid } from './task-grid.tsx'

// It brings the charting library with it.
const CostChart = lazy(async () => ({ default: (await import('./cost-chart.tsx')).CostChart }))

export function SuiteScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const selection = useCall('suites.selection', { suite: suite.id })
  if (suite.traces === 0) return <FirstSteps suite={suite} />
  return <Loaded query={selection}>{(only) => <Compared suite={suite} only={only} />}</Loaded>
}

interface Props {
  suite: SuiteSummary
  only: Selection
}

function Compared({ suite, only }: Props): ReactNode {
  const leaderboard = useCall('suites.leaderboard', { suite: suite.id, only })
  return (
    <div className="scroll">
      <div className="page stack loose">
        <header className="row">
          <div className="spacer">
            <h1 className="wrap">{suite.title}</h1>
            <p className="muted">
              {counted(suite.tasks, 'task')} ({showCount(suite.tasks - suite.holdouts)} public,{' '}
              {showCount(suite.holdouts)} <Term of="holdout">holdout</Term>) ·{' '}
              {counted(suite.models.length, 'model')} · {counted(suite.traces, 'trace')}
            </p>
          </div>
          <SelectionButton suite={suite.id} only={only} />
          <Button icon={FileSignature} onClick={() => go({ name: 'brief' })}>
            Prepare a brief
          </Button>
        </header>
        <Loaded query={leaderboard}>
          {(data) => <Results suite={suite} only={only} leaderboard={data} />}
        </Loaded>
      </div>
    </div>
  )
}

function Results({ suite, only, leaderboard }: Props & { leaderboard: Leaderboard }): ReactNode {
  const limits = cautions(leaderboard)
  return (
    <>
      <div className="stack">
        <p className="readout wrap">
          {leaderboard.models.length > 0 && <strong>{choiceSentence(leaderboard)} </strong>}
          {shortReadout(leaderboard)}
        </p>
        {limits.length > 0 && <Notice tone="warn">{limits.join('\n')}</Notice>}
      </div>
      <Progress suite={suite} />
      {leaderboard.models.length > 0 && <Standings leaderboard={leaderboard} />}
      {leaderboard.models.filter(({ meanCostUsd, score }) => meanCostUsd !== null && score !== null).length >
        1 && (
        <Suspense>
          <CostChart models={leaderboard.models} />
        </Suspense>
      )}
      <MissingResults suite={suite.id} only={only} leaderboard={leaderboard} />
      <ControlsCard suite={suite.id} only={only} />
      <Comparison leaderboard={leaderboard} />
      {leaderboard.models.length > 0 && <TaskGrid suite={suite} only={only} leaderboard={leaderboard} />}
    </>
  )
}
