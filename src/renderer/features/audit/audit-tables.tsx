import { Play } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { RankedTrace, RevisionComparison } from '#shared/model/audit.ts'
import { showChange } from '#shared/text/audit-summaries.ts'
import { showCount, showScore, UNKNOWN } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { CountBadge } from '../../ui/badges.tsx'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { ProposedRunDialog } from './proposed-run-dialog.tsx'

const TRACES_AT_ONCE = 50

interface RevisionProps {
  suite: string
  task: string
  revision: RevisionComparison
}

export function Revision({ suite, task, revision }: RevisionProps): ReactNode {
  const [isPlanning, setPlanning] = useState(false)
  return (
    <Card
      title="Before and after"
      hint={`Revised in version ${revision.version}`}
      action={
        !revision.complete && (
          <Button icon={Play} onClick={() => setPlanning(true)}>
            Rerun strong models
          </Button>
        )
      }
      flush
    >
      <p className="section">{revision.summary}</p>
      {revision.models.length > 0 && (
        <table className="table">
          <thead>
            <tr>
              <th>Model</th>
              <th className="figure">Before</th>
              <th className="figure">After</th>
              <th className="figure">Change</th>
            </tr>
          </thead>
          <tbody>
            {revision.models.map((each) => (
              <tr key={each.model}>
                <th scope="row" className="wrap">
                  {each.model} {each.strong && <span className="badge">Strong</span>}
                </th>
                <td className="figure">{showScore(each.before)}</td>
                <td className="figure">{showScore(each.after)}</td>
                <td className="figure">{showChange(each)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {isPlanning && (
        <ProposedRunDialog
          title="Rerun strong models"
          description="The suite's three best models get the revised task, with the seeds that they had before."
          method="audit.planRerun"
          input={{ suite, task }}
          onClose={() => setPlanning(false)}
        />
      )}
    </Card>
  )
}

export function RankedTraces({ traces }: { traces: RankedTrace[] }): ReactNode {
  const [shown, setShown] = useState(TRACES_AT_ONCE)
  return (
    <Card title="Traces, ranked" flush>
      <table className="table">
        <thead>
          <tr>
            <th className="figure">Rank</th>
            <th>Model</th>
            <th className="figure">Seed</th>
            <th className="figure">Task version</th>
            <th className="figure">Score</th>
            <th>Result</th>
          </tr>
        </thead>
        <tbody>
          {traces.slice(0, shown).map((trace) => (
            <tr key={trace.traceId}>
              <td className="figure">{showCount(trace.rank)}</td>
              <td>
                <button
                  type="button"
                  className="link wrap"
                  onClick={() => go({ name: 'trace', traceId: trace.traceId })}
                >
                  {trace.model ?? trace.traceId}
                </button>
              </td>
              <td className="figure muted">{trace.runSeed ?? UNKNOWN}</td>
              <td className="figure muted">{trace.taskVersion}</td>
              <td className="figure">{showScore(trace.score)}</td>
              <td>
                <CountBadge trace={trace} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {traces.length > shown && (
        <div className="section">
          <Button onClick={() => setShown(shown + TRACES_AT_ONCE)}>
            Show more of {showCount(traces.length)}
          </Button>
        </div>
      )}
    </Card>
  )
}
