import { type ReactNode, useState } from 'react'
import type { Dimension, Leaderboard } from '#shared/model/leaderboard.ts'
import {
  COLUMNS_EXPLAINED,
  COST_COLUMNS,
  correctionSentences,
  powerSentence,
  RELIABILITY_COLUMNS,
} from '#shared/text/comparison.ts'
import { showCount, showInterval, showScore } from '#shared/text/display.ts'
import { Card } from '../../ui/card.tsx'
import { Select } from '../../ui/field.tsx'
import { OpensTraces } from '../../ui/opens-traces.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Pairs } from './pairs.tsx'

const COLUMNS = [...RELIABILITY_COLUMNS, ...COST_COLUMNS]

/** All that follows the ranking itself. */
export function Comparison({ leaderboard }: { leaderboard: Leaderboard }): ReactNode {
  const { models, power } = leaderboard
  if (models.length === 0) return null
  const notes = [powerSentence(power), ...correctionSentences(leaderboard)].filter(Boolean)
  return (
    <>
      {notes.length > 0 && <p className="verbatim">{notes.join('\n')}</p>}
      <Pairs leaderboard={leaderboard} />
      <Card title="Reliability and cost" flush>
        <ScrollRegion label="Reliability and cost of each model">
          <table className="table">
            <thead>
              <tr>
                <th>Model</th>
                {COLUMNS.map(([heading]) => (
                  <th key={heading} className="figure folds">
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {models.map((standing) => (
                <tr key={standing.model}>
                  <td className="wrap model-name">{standing.model}</td>
                  {COLUMNS.map(([heading, cell]) => (
                    <td key={heading} className="figure">
                      <OpensTraces filter={{ model: standing.name }}>{cell(standing)}</OpensTraces>
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
          <p className="section muted small">{COLUMNS_EXPLAINED}</p>
        </ScrollRegion>
      </Card>
      <Breakdowns leaderboard={leaderboard} />
    </>
  )
}

function Breakdowns({ leaderboard: { models, breakdowns } }: { leaderboard: Leaderboard }): ReactNode {
  // A dimension with one value only repeats the leaderboard.
  const telling = new Map(
    [...Map.groupBy(breakdowns, (each) => each.dimension)].filter(([, groups]) => groups.length > 1),
  )
  const [chosen, setChosen] = useState<Dimension>('split')
  const dimension = telling.has(chosen) ? chosen : [...telling.keys()][0]
  if (!dimension) return null
  const choice = (
    <Select
      aria-label="Break down by"
      value={dimension}
      onChange={setChosen}
      options={[...telling.keys()].map((each) => [each, `By ${each}`])}
    />
  )
  return (
    <Card
      title="Breakdown"
      hint="Scores with 95% intervals. Few tasks make a wide one."
      action={choice}
      flush
    >
      <ScrollRegion label={`Scores by ${dimension}`}>
        <table className="table">
          <thead>
            <tr>
              <th>Tasks of</th>
              <th className="figure">Tasks</th>
              {models.map(({ model }) => (
                <th key={model} className="figure">
                  {model}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {telling.get(dimension)?.map((group) => (
              <tr key={group.value ?? ''}>
                <td className="wrap">{group.value ?? 'Not stated'}</td>
                <td className="figure">{showCount(group.tasks)}</td>
                {group.models.map(({ model, score, interval }) => (
                  <td key={model} className="figure">
                    {group.value === null ? (
                      showScore(score)
                    ) : (
                      <OpensTraces
                        filter={{
                          model: models.find((each) => each.model === model)?.name,
                          [dimension]: group.value,
                        }}
                      >
                        {showScore(score)}
                      </OpensTraces>
                    )}{' '}
                    {interval && <span className="muted small">({showInterval(interval)})</span>}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollRegion>
    </Card>
  )
}
