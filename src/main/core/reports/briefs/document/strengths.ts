import type { Breakdown, Dimension, Standing } from '#shared/model/leaderboard.ts'
import { UNKNOWN } from '#shared/text/display.ts'
import { aside, type Block, section, type TableColumn, type Text, tableOf } from './blocks.ts'
import { type BriefContent, modelsAcross } from './content.ts'
/** A smaller group of tasks says too little. */
export const SMALLEST_GROUP = 5
const GROUPS_DOWN = 10
const TELLING_GAP = 15

const GROUP_HEADERS: Record<Dimension, string> = {
  split: 'Public or private',
  difficulty: 'Difficulty',
  category: 'Category',
  domain: 'Domain',
}

/** By dimension, where it has two groups or more to compare. */
function groupsIn({ leaderboard }: BriefContent): [Dimension, Breakdown[]][] {
  const large = leaderboard.breakdowns.filter(({ value, tasks }) => value !== null && tasks >= SMALLEST_GROUP)
  return [...Map.groupBy(large, ({ dimension }) => dimension)]
    .filter(([, groups]) => groups.length > 1)
    .reverse()
}

function scoreIn({ models }: Breakdown, model: string): Breakdown['models'][number] | undefined {
  return models.find((each) => each.model === model && each.tasks >= SMALLEST_GROUP)
}

const groupName = ({ value }: Breakdown): string => (value === 'holdout' ? 'private' : String(value))

/** Its widest gap between two groups of one dimension, if that is wide. */
export function weakSpot(content: BriefContent, { model }: Standing): string | null {
  const [widest] = groupsIn(content)
    .filter(([dimension]) => dimension !== 'split')
    .flatMap(([, groups]) => {
      const own = groups
        .flatMap((group) =>
          [scoreIn(group, model)?.score ?? []].flat().map((score) => ({ name: groupName(group), score })),
        )
        .sort((a, b) => a.score - b.score)
      const [worst, best] = [own[0], own.at(-1)]
      return worst && best ? { worst, best, gap: best.score - worst.score } : []
    })
    .sort((a, b) => b.gap - a.gap)
  if (!widest || widest.gap < TELLING_GAP) return null
  const { worst, best } = widest
  return `${model} is weakest on ${worst.name} tasks, where it scores ${Math.round(worst.score)}, against ${Math.round(best.score)} on ${best.name} tasks.`
}

export function strengths(content: BriefContent): Block[] {
  const across = modelsAcross(content)
  const tables = groupsIn(content).flatMap(([dimension, all]) => {
    const largest = new Set(all.toSorted((a, b) => b.tasks - a.tasks).slice(0, GROUPS_DOWN))
    const cell = (group: Breakdown, model: string): Text => {
      const own = scoreIn(group, model)
      if (!own?.interval) return UNKNOWN
      const text = `${Math.round(Number(own.score))} (${own.interval.map(Math.round).join('–')})`
      const isBest = across.every(
        (other) => Number(scoreIn(group, other.model)?.score ?? 0) <= Number(own.score),
      )
      return isBest && across.length > 1 ? { strong: text } : text
    }
    return tableOf<Breakdown>(
      all.filter((group) => largest.has(group)),
      [GROUP_HEADERS[dimension], groupName],
      ['Tasks:', ({ tasks }) => content.volumes.number(tasks)],
      ...across.map(({ model }): TableColumn<Breakdown> => [`${model}:`, (group) => cell(group, model)]),
    )
  })
  return section(
    'Where each is strong and weak',
    2,
    tables,
    aside(
      `Scores out of 100 with their 95% ranges, for the largest groups of ${SMALLEST_GROUP} tasks or more. The highest in each group is bold. Where two ranges overlap widely, the gap may be chance.`,
    ),
  )
}
