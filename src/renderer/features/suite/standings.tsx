import type { ReactNode } from 'react'
import type { Leaderboard, Standing, Verdict } from '#shared/model/leaderboard.ts'
import { showComparedRank } from '#shared/text/at-a-glance.ts'
import { showCost, showCount, showInterval, showRate, showScore } from '#shared/text/display.ts'
import { VERDICT_LABELS, verdictNote } from '#shared/text/verdicts.ts'
import { showTraces } from '../../app/navigation.ts'
import { Card } from '../../ui/card.tsx'
import { OpensTraces } from '../../ui/opens-traces.tsx'

const VERDICT_TONES: Record<Verdict, string> = {
  recommended: 'good',
  pilot: 'warn',
  'not-ready': 'bad',
  none: '',
}

export function Standings({ leaderboard }: { leaderboard: Leaderboard }): ReactNode {
  return (
    <Card
      title="Leaderboard"
      hint="Ranges are 95% intervals over tasks, and a dotted line is where missing results could put a score. Models that can't be told apart have ranks that overlap."
      flush
    >
      <div className="scroll">
        <table className="table standings" aria-label="Leaderboard">
          <thead>
            <tr>
              <th>Rank</th>
              <th>Model</th>
              <th>Verdict</th>
              <th className="figure">Score</th>
              <th style={{ width: '18%' }}>From 0 to 100</th>
              {['Pass rate', 'Passed', 'Tasks', 'Missing', 'Cost of an attempt'].map((name) => (
                <th key={name} className="figure folds">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {leaderboard.models.map((standing) => (
              <Row key={standing.model} standing={standing} rank={showComparedRank(standing, leaderboard)} />
            ))}
          </tbody>
        </table>
      </div>
    </Card>
  )
}

function Row({ standing, rank }: { standing: Standing; rank: string }): ReactNode {
  const { model, name, score, interval, errors, unscored, missing, bounds, verdict } = standing
  const passed = { model: name, result: 'passed' } as const
  return (
    <tr>
      <td className="muted">{rank}</td>
      <th scope="row" className="model-name">
        <button type="button" className="link wrap" onClick={() => showTraces({ model: name })}>
          {model}
        </button>
        <div className="muted small wrap">
          {[...standing.classes, ...standing.providers, ...standing.versions].join(' · ')}
        </div>
      </th>
      <td>
        <span className={`badge ${VERDICT_TONES[verdict]}`}>{VERDICT_LABELS[verdict]}</span>
        <div className="muted small">{verdictNote(standing)}</div>
      </td>
      <td className="figure">
        <OpensTraces filter={{ model: name }}>
          <strong>{showScore(score)}</strong>
        </OpensTraces>
        {interval && <div className="muted small">{showInterval(interval)}</div>}
      </td>
      <td>
        <div className="interval-bar">
          {missing > 0 && (
            <span className="bounds" style={{ left: `${bounds[0]}%`, right: `${100 - bounds[1]}%` }} />
          )}
          {interval && (
            <span className="range" style={{ left: `${interval[0]}%`, right: `${100 - interval[1]}%` }} />
          )}
          {score !== null && <span className="point" style={{ left: `${score}%` }} />}
        </div>
      </td>
      <td className="figure">
        <OpensTraces filter={passed}>{showRate(standing.passRate)}</OpensTraces>
        {standing.passInterval && <div className="muted small">{showInterval(standing.passInterval)}</div>}
      </td>
      <td className="figure">
        <OpensTraces filter={passed}>
          {standing.passed}/{standing.traces - errors - unscored}
        </OpensTraces>
      </td>
      <td className="figure">{showCount(standing.tasks)}</td>
      <td className="figure">
        <span className={missing > 0 ? 'warn' : 'muted'}>
          {errors + unscored > 0 ? (
            <OpensTraces filter={{ model: name, result: errors > 0 ? 'error' : 'unscored' }}>
              {showCount(missing)}
            </OpensTraces>
          ) : (
            showCount(missing)
          )}
        </span>
        {missing > 0 && <div className="muted small">score {showInterval(bounds)}</div>}
      </td>
      <td className="figure">
        <OpensTraces filter={{ model: name }}>{showCost(standing.meanCostUsd)}</OpensTraces>
      </td>
    </tr>
  )
}
