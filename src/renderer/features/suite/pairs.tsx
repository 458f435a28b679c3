import { type ReactNode, useState } from 'react'
import type { TraceFilter } from '#shared/api/traces.ts'
import type { Leaderboard, Pair } from '#shared/model/leaderboard.ts'
import { counted, showCount, showInterval, showScore } from '#shared/text/display.ts'
import { pairVerdict, showPreferences } from '#shared/text/readout.ts'
import { showTraces } from '../../app/navigation.ts'
import { Card } from '../../ui/card.tsx'

const SHOWN_AT_FIRST = 6

export function Pairs({ leaderboard }: { leaderboard: Leaderboard }): ReactNode {
  const [limit, setLimit] = useState(SHOWN_AT_FIRST)
  const most = leaderboard.pairs.reduce((soFar, { tasks }) => Math.max(soFar, tasks), 0)
  const isSlight = ({ tasks }: Pair): number => Number(tasks < most / 10)
  const pairs = leaderboard.pairs
    .filter((pair) => pair.tasks > 0 || pair.preferences)
    .sort((a, b) => isSlight(a) - isSlight(b))
  if (pairs.length === 0) return null
  const nameOf = (model: string): string =>
    leaderboard.models.find((each) => each.model === model)?.name ?? model
  const split = leaderboard.comparison.narrowed?.split ?? undefined
  const lostBy = (loser: string, winner: string): TraceFilter => ({
    model: nameOf(loser),
    outscoredBy: nameOf(winner),
    split,
  })
  const isCompared = pairs.some((pair) => pair.preferences)
  return (
    <Card
      title="Head to head"
      hint="On the tasks that both attempted. Each p is corrected for the number of pairs."
      action={
        pairs.length > limit && (
          <button type="button" className="link" onClick={() => setLimit(limit + 200)}>
            Show more of {pairs.length}
          </button>
        )
      }
      flush
    >
      <table className="table wrap" aria-label="Head to head">
        <thead>
          <tr>
            <th>Model</th>
            <th>Against</th>
            <th className="figure">Tasks</th>
            <th className="figure">Difference</th>
            <th>Verdict</th>
            {isCompared && <th>Blind choices</th>}
            <th>Tasks won and lost</th>
          </tr>
        </thead>
        <tbody>
          {pairs.slice(0, limit).map((pair) => (
            <tr key={`${pair.a}\n${pair.b}`}>
              <td>{pair.a}</td>
              <td>{pair.b}</td>
              <td className="figure">{showCount(pair.tasks)}</td>
              <td className="figure">
                {showScore(pair.difference)}{' '}
                <span className="muted small">({showInterval(pair.interval)})</span>
              </td>
              <td className={pair.decided ? undefined : 'muted'}>{pairVerdict(pair)}</td>
              {isCompared && <td className="muted">{showPreferences(pair)}</td>}
              <td>
                <span className="row">
                  <LostTasks label={counted(pair.wins, 'win')} filter={lostBy(pair.b, pair.a)} />
                  <LostTasks label={counted(pair.losses, 'loss', 'losses')} filter={lostBy(pair.a, pair.b)} />
                </span>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  )
}

function LostTasks({ label, filter }: { label: string; filter: TraceFilter }): ReactNode {
  return (
    <button
      type="button"
      className="link figure"
      title={`Where ${filter.outscoredBy} did better than ${filter.model}`}
      onClick={() => showTraces(filter)}
    >
      {label}
    </button>
  )
}
