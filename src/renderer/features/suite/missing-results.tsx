import { Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Selection } from '#shared/api/comparisons.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { counted } from '#shared/text/display.ts'
import { missingSentence } from '#shared/text/verdicts.ts'
import { showTraces } from '../../app/navigation.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { ProposedRunDialog } from '../audit/proposed-run-dialog.tsx'

const SHOWN_AT_FIRST = 3

interface Props {
  suite: string
  only: Selection
  leaderboard: Leaderboard
}

export function MissingResults({ suite, only, leaderboard: { models, comparison } }: Props): ReactNode {
  const [running, setRunning] = useState<string>()
  const [showsAll, setShowsAll] = useState(false)
  const narrow = useAction('suites.saveSelection')
  const lacking = models.filter(({ missing, replaced }) => missing > 0 && !replaced)
  if (lacking.length === 0) return null
  const { tasks, sharedTasks } = comparison
  const offer = sharedTasks > 0 && sharedTasks < tasks && (
    <Button kind="quiet" onClick={() => narrow.mutate({ suite, only: { ...only, shared: true } })}>
      Compare on the {counted(sharedTasks, 'shared task')}
    </Button>
  )
  return (
    <Card title="Missing results" hint="Verdicts count each of them as 0." action={offer}>
      <div className="stack">
        {lacking.slice(0, showsAll ? undefined : SHOWN_AT_FIRST).map((each) => (
          <div key={each.model} className="row">
            <p className="spacer wrap">{missingSentence(each)}</p>
            {each.toRun < each.missing && (
              <Button onClick={() => showTraces({ model: each.name, result: 'unscored' })}>
                See {counted(each.missing - each.toRun, 'unscored trace')}
              </Button>
            )}
            {each.toRun > 0 && (
              <Button icon={Play} onClick={() => setRunning(each.model)}>
                {each.toRun < each.missing ? 'Run the rest' : each.toRun === 1 ? 'Run it' : 'Run them'}
              </Button>
            )}
          </div>
        ))}
        {!showsAll && lacking.length > SHOWN_AT_FIRST && (
          <div>
            <button type="button" className="link" onClick={() => setShowsAll(true)}>
              Show {counted(lacking.length - SHOWN_AT_FIRST, 'more model')}
            </button>
          </div>
        )}
      </div>
      {running !== undefined && (
        <ProposedRunDialog
          title={`Run what ${running} is missing`}
          description="Its errors are tried again, and the tasks that it has not attempted are run."
          method="controls.planMissing"
          input={{ suite, only, model: running }}
          onClose={() => setRunning(undefined)}
        />
      )}
    </Card>
  )
}
