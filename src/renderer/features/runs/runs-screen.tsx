import './runs.css'
import { Play, Plus } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { counted, showTime } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { queries, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Loaded, together } from '../../ui/loaded.tsx'
import { useExecution } from './execution.ts'
import { NewRunDialog } from './new-run-dialog.tsx'
import { RunView, StateBadge } from './run-view.tsx'

const REFRESH_MS = 500

export function RunsScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const runs = useCall('runs.list', { suite: suite.id }, { fresh: true })
  const agents = useCall('agents.list', {})
  const providers = useCall('providers.list', {})
  const hasModels = providers.data?.providers.some(
    (provider) => agents.data?.length || Object.keys(provider.models).length > 0,
  )
  const { chosen, started } = useExecution()
  const [planning, setPlanning] = useState(false)
  useLiveRuns(started.length > 0 || (runs.data?.some((run) => run.state === 'running') ?? false))
  const current = runs.data?.find(({ run }) => run === chosen) ?? runs.data?.[0]
  const start = hasModels ? (
    <Button kind="primary" icon={Plus} onClick={() => setPlanning(true)}>
      New run
    </Button>
  ) : (
    <Button kind="primary" onClick={() => go({ name: 'settings' })}>
      Set up a model
    </Button>
  )
  return (
    <>
      <Loaded query={together(runs, agents, providers)}>
        {() =>
          current ? (
            <div className="runs-screen">
              <nav className="scroll stack" aria-label="Runs">
                {start}
                {runs.data?.map((run) => (
                  <button
                    key={run.run}
                    type="button"
                    className="run-link"
                    aria-current={run === current || undefined}
                    onClick={() => useExecution.setState({ chosen: run.run, error: null })}
                  >
                    <span className="row">
                      <strong className="spacer">Run {run.run}</strong>
                      <StateBadge state={run.state} />
                    </span>
                    <span className="muted small">
                      {showTime(run.createdAt)}
                      <br />
                      {counted(run.traces, 'trace')}
                    </span>
                  </button>
                ))}
              </nav>
              <RunView key={current.run} run={current} />
            </div>
          ) : (
            <Empty icon={Play} title="This suite has no runs yet" action={start}>
              A run sends each task to each model and scores the answers.{' '}
              {hasModels
                ? 'You see its estimated cost first.'
                : 'First add a provider and a model in Settings.'}
            </Empty>
          )
        }
      </Loaded>
      {planning && <NewRunDialog suite={suite} onClose={() => setPlanning(false)} />}
    </>
  )
}

function useLiveRuns(isLive: boolean): void {
  useEffect(() => {
    if (!isLive) return undefined
    const refresh = (): void =>
      void queries.invalidateQueries(
        { predicate: ({ queryKey }) => /^runs\.(list|grid|retries)$/.test(String(queryKey[0])) },
        { cancelRefetch: false },
      )
    const timer = setInterval(refresh, REFRESH_MS)
    return () => {
      clearInterval(timer)
      refresh()
    }
  }, [isLive])
}
