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
import { NextSteps } from './next-steps.tsx'
import { Standings } from './standings.tsx'
import { TaskGrid } from './task-grid.tsx'

export function SuiteScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const leaderboard = useCall('suites.leaderboard', { suite: suite.id })
  if (suite.traces === 0) return <FirstSteps hasSuite />
  return (
    <div className="scroll">
      <div className="page stack loose">
        <header className="row">
          <div className="spacer">
            <h1 className="wrap">{suite.title}</h1>
            <p className="muted">
              {counted(suite.tasks, 'task')} ({showCount(suite.tasks - suite.holdouts)} public,{' '}
              {showCount(suite.holdouts)} holdout) · {counted(suite.models.length, 'model')} ·{' '}
              {counted(suite.traces, 'trace')}
            </p>
          </div>
          <Button kind="primary" icon={FileSignature} onClick={() => go({ name: 'brief' })}>
            Prepare a brief
          </Button>
        </header>
        <Loaded query={leaderboard}>{(data) => <Results suite={suite} leaderboard={data} />}</Loaded>
      </div>
    </div>
  )
}

function Results({ suite, leaderboard }: { suite: SuiteSummary; leaderboard: Leaderboard }): ReactNode {
  const limits = cautions(leaderboard)
  return (
    <>
      <div className="stack">
        <p className="readout wrap">{shortReadout(leaderboard)}</p>
        {limits.length > 0 && <Notice tone="warn">{limits.join('\n')}</Notice>}
        <NextSteps suite={suite} />
      </div>
      {leaderboard.models.length > 0 && <Standings leaderboard={leaderboard} />}
      <ControlsCard suite={suite.id} />
      <Comparison leaderboard={leaderboard} />
      {leaderboard.models.length > 0 && (
        <TaskGrid suite={suite} models={leaderboard.models.map((each) => each.model)} />
      )}
    </>
  )
}
