import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { counted } from '#shared/text/display.ts'
import { go, openSuiteDialog } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'
import { openImport } from '../import/import-store.ts'
import { Progress } from './progress.tsx'
/** For a vault with no suite, or a suite with no traces. */
export function FirstSteps({ suite }: { suite?: SuiteSummary }): ReactNode {
  const addDemo = useJob('vault.addDemo')
  if (suite)
    return (
      <div className="scroll">
        <div className="page stack loose">
          <header>
            <h1 className="wrap">{suite.title}</h1>
            <p className="muted">{counted(suite.tasks, 'task')}, and no results yet.</p>
          </header>
          <Progress suite={suite} />
          <p className="muted">
            Have results from another harness?{' '}
            <button type="button" className="link" onClick={() => openImport()}>
              Import traces…
            </button>
          </p>
        </div>
      </div>
    )
  return (
    <div className="scroll">
      <div className="page narrow stack loose">
        <h1>What do you start from?</h1>
        <Card title="Results that I already have">
          <p className="muted">
            Drop files or folders anywhere in this window: what Inspect, Harbor, promptfoo, OpenHands or
            another harness wrote, or a table with a task and a model in each row.
          </p>
          <div className="row">
            <Button kind="primary" onClick={() => openImport()}>
              Import traces…
            </Button>
          </div>
        </Card>
        <Card title="My repository">
          <p className="muted">
            Each commit that fixes something and has a test becomes a task for coding agents.
          </p>
          <div className="row">
            <Button onClick={() => openSuiteDialog('history')}>Mine a repository</Button>
            <Button onClick={() => openSuiteDialog('commit')}>Start from a commit</Button>
          </div>
        </Card>
        <Card title="Tasks of my own">
          <div className="row wrapping">
            <Button onClick={() => openSuiteDialog('new')}>Write a new suite</Button>
            <Button onClick={() => openSuiteDialog('folder')}>Add a suite folder</Button>
            <Button onClick={() => openSuiteDialog('list')}>Add a task list</Button>
          </div>
        </Card>
        <div className="row">
          <Button kind="quiet" onClick={() => go({ name: 'packs' })}>
            Review for a team
          </Button>
          <Button kind="quiet" disabled={addDemo.isPending} onClick={() => addDemo.mutate({})}>
            Add the demo's suites
          </Button>
        </div>
        {addDemo.isPending && <JobProgress tracked={addDemo.tracked} label="Adding the demo" />}
        <Failure error={addDemo.error} />
      </div>
    </div>
  )
}
