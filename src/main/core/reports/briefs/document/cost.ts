import { costChart } from '#shared/charts/standings.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { counted, sentences, showCost, showCount, UNKNOWN } from '#shared/text/display.ts'
import { namesOf } from './answer.ts'
import { aside, type Block, section, type TableColumn, tableOf } from './blocks.ts'
import { chart } from './chart.ts'
import type { BriefContent } from './content.ts'

const dollars = (usd: number): string => (usd < 100 ? showCost(usd) : `$${showCount(Math.round(usd))}`)

export function costAgainstQuality({ leaderboard, figures, evidence: { volume } }: BriefContent): Block[] {
  const priced = leaderboard.models.filter(({ meanCostUsd }) => meanCostUsd !== null)
  const unpriced = leaderboard.models.filter(({ meanCostUsd }) => meanCostUsd === null)
  const atVolume: TableColumn<Standing>[] = volume
    ? [
        [
          `Cost of ${counted(volume, 'task')} a month:`,
          ({ meanCostUsd }) => dollars(volume * Number(meanCostUsd)),
        ],
        [
          'Of those, left for your people:',
          ({ passRate }) =>
            passRate === null || figures.isScoreOnly
              ? UNKNOWN
              : `about ${showCount(Math.round(volume * (1 - passRate / 100)))}`,
        ],
      ]
    : []
  return section(
    'Cost against quality',
    2,
    [
      ...chart(
        'cost',
        'The upper left is better: a higher score for less. Each bar is the 95% range of the score.',
        costChart(priced),
      ),
      ...tableOf<Standing>(
        priced,
        ['Model', ({ model }) => model],
        ['Cost of one attempt:', ({ meanCostUsd }) => showCost(meanCostUsd)],
        priced.length > 1 && ['Cost index:', ({ costIndex }) => costIndex?.toFixed(0) ?? UNKNOWN],
        ...atVolume,
      ),
    ],
    aside(
      sentences(
        'Costs are what the provider or the harness reported, or tokens at their stated prices.',
        !figures.isScoreOnly &&
          'A failed attempt is paid for too, so the cost for each finished task, on the first page, is higher.',
        priced.length > 1 && 'The cost index is 100 for the cheapest, and 50 for twice its cost.',
        volume !== undefined && 'The monthly figures assume one attempt at each task, and tasks like these.',
        unpriced.length > 0 && `No cost was recorded for ${namesOf(unpriced)}.`,
      ),
    ),
  )
}
