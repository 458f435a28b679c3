import { DIMENSIONS, type Pair, type Standing } from '#shared/model/leaderboard.ts'
import {
  COLUMNS_EXPLAINED,
  COST_COLUMNS,
  type Column,
  correctionSentences,
  IDENTITY_COLUMNS,
  RELIABILITY_COLUMNS,
  REVIEWS_COLUMN,
} from '#shared/text/comparison.ts'
import { showCost, showInterval, showRate, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { pairVerdict, showPreferences } from '#shared/text/readout.ts'
import { aside, type Block, list, present, section, tableOf } from './blocks.ts'
import { type BriefContent, signed } from './content.ts'
import { marksOf } from './first-page.ts'

// Past these, a page can't hold them all. evidence.json has every pair and every group.
const ALL_PAIRS_UP_TO = 6
const MODELS_ACROSS = 6
const GROUPS_DOWN = 12

const MODEL: Column = ['Model', ({ model }) => model]

export function comparison(content: BriefContent): Block[] {
  const { leaderboard, volumes, anonymous } = content
  const { models } = leaderboard
  if (models.length === 0) return []
  const figures = (columns: Column[]): Column[] =>
    columns
      .filter((column) => !(anonymous && column === REVIEWS_COLUMN))
      .map(([header, cell]) => [`${header}:`, (each) => cell(each, anonymous)])
  const amount = (header: string, field: 'tasks' | 'traces' | 'errors' | 'unscored'): Column => [
    `${header}:`,
    (each) => volumes.number(each[field]),
  ]
  return [
    { kind: 'heading', level: 2, text: 'Model comparison', newPage: true },
    ...tableOf(models, MODEL, ...IDENTITY_COLUMNS),
    ...tableOf<Standing>(
      models,
      MODEL,
      ['Score:', ({ score }) => showScore(score)],
      ['95% interval:', ({ interval }) => showInterval(interval)],
      ['Pass rate:', ({ passRate }) => showRate(passRate)],
      ['95% interval:', ({ passInterval }) => showInterval(passInterval)],
      amount('Tasks', 'tasks'),
      amount('Traces', 'traces'),
      amount('Errors', 'errors'),
      amount('Unscored', 'unscored'),
    ),
    ...tableOf(models, MODEL, ...figures(RELIABILITY_COLUMNS)),
    ...tableOf<Standing>(
      models,
      MODEL,
      ['Mean cost:', ({ meanCostUsd }) => showCost(meanCostUsd)],
      ...figures(COST_COLUMNS),
    ),
    aside(
      `${COLUMNS_EXPLAINED} A dash (${UNKNOWN}) stands for a figure that was not measured. It does not mean zero.`,
    ),
    costChart(models),
    ...headToHead(content),
    ...section('What reviewers would accept', 3, list(...correctionSentences(leaderboard, volumes.of))),
    ...section(
      'Scores by kind of task',
      3,
      breakdowns(content),
      aside('Each cell is a score and its 95% interval.'),
    ),
  ]
}

function costChart(models: Standing[]): Block {
  const marks = models.flatMap((each) =>
    each.meanCostUsd === null
      ? []
      : marksOf([each]).map((mark) => ({ ...mark, costUsd: each.meanCostUsd as number })),
  )
  const title =
    'Mean cost of a trace (across) against score (up), with its 95% interval. The upper left is better.'
  return marks.length > 0
    ? { kind: 'chart', chart: { name: 'cost', title, marks } }
    : aside('No model with a score has a known cost, so there is no chart of cost against score.')
}

function headToHead({ leaderboard: { models, pairs }, volumes, anonymous }: BriefContent): Block[] {
  const place = new Map(models.map((each, index) => [each.model, index]))
  const isNear = ({ a, b }: Pair): boolean => place.get(a) === 0 || place.get(b) === Number(place.get(a)) + 1
  const printed = pairs.filter((pair) => pair.tasks > 0 && (models.length <= ALL_PAIRS_UP_TO || isNear(pair)))
  const table = tableOf<Pair>(
    printed,
    ['Model', ({ a }) => a],
    ['Against', ({ b }) => b],
    ['Shared tasks:', ({ tasks }) => volumes.number(tasks)],
    !anonymous && [
      'Tasks won:',
      ({ wins, losses }) => `${volumes.number(wins)} against ${volumes.number(losses)}`,
    ],
    ['Difference:', ({ difference }) => signed(difference, 2)],
    ['95% interval:', ({ interval }) => showInterval(interval)],
    ['Verdict', (pair) => pairVerdict(pair, exactP)],
    printed.some(({ preferences }) => preferences) && ['Blind choices', showPreferences],
  )
  return section('Head to head', 3, table)
}

function exactP(p: number): string {
  if (p < 1e-12) return 'p < 1e-12'
  return `p = ${p < 0.001 ? p.toExponential(2) : p.toFixed(3)}`
}

function breakdowns({ leaderboard, volumes }: BriefContent): Block[] {
  const across = leaderboard.models.slice(0, MODELS_ACROSS)
  return DIMENSIONS.flatMap((dimension) => {
    const all = leaderboard.breakdowns.filter((each) => each.dimension === dimension)
    if (all.length < 2) return []
    const largest = new Set(all.toSorted((a, b) => b.tasks - a.tasks).slice(0, GROUPS_DOWN))
    const table = tableOf(
      all.filter((each) => largest.has(each)),
      [dimension.replace(/^./, (first) => first.toUpperCase()), ({ value }) => value ?? 'Not stated'],
      ['Tasks:', ({ tasks }) => volumes.number(tasks)],
      ...across.map(({ model }, index): [string, (group: (typeof all)[number]) => string] => [
        `${model} `,
        ({ models: { [index]: own } }) =>
          own?.interval
            ? `${showScore(own.score)} (${own.interval.map((end) => end.toFixed(0)).join('–')})`
            : UNKNOWN,
      ]),
    )
    const isCut = all.length > GROUPS_DOWN || leaderboard.models.length > MODELS_ACROSS
    return [
      ...table,
      ...present(isCut && aside('Only the largest groups and the leading models are printed.')),
    ]
  })
}

export function changes({ evidence, leaderboard, tasks, status, volumes }: BriefContent): Block[] {
  const { previous, suite, traces } = evidence
  if (!previous) return []
  const scoresOf = (models: { model: string; score: number | null }[]): Map<string, number | null> =>
    new Map(models.map(({ model, score }) => [model, score]))
  const before = scoresOf(previous.models)
  const now = scoresOf(leaderboard.models)
  const change = (what: string, from: string | null, to: string): string | false =>
    from !== null && from !== to && `${what} went from ${from} to ${to}.`
  const shown = (scores: Map<string, number | null>, model: string): string =>
    scores.has(model) ? showScore(scores.get(model) ?? null) : 'Not in it'
  const moved = [...new Set([...now.keys(), ...before.keys()])].filter(
    (model) => shown(before, model) !== shown(now, model),
  )
  const difference = (model: string): number | null => {
    const from = before.get(model)
    const to = now.get(model)
    return typeof from === 'number' && typeof to === 'number' ? to - from : null
  }
  return section('Since the last brief', 2, [
    ...list(
      `The last brief of this suite was issued on ${showTime(previous.issuedAt)}.`,
      change('The status', previous.status, status),
      change("The suite's version", previous.version, suite.version),
      change('The number of tasks', volumes.number(previous.tasks), volumes.number(tasks.length)),
      change('The number of traces', volumes.number(previous.traces), volumes.number(traces.length)),
      moved.length === 0 && 'No score has changed.',
    ),
    ...tableOf<string>(
      moved,
      ['Model', String],
      ['Last brief:', (model) => shown(before, model)],
      ['This brief:', (model) => shown(now, model)],
      ['Change:', (model) => signed(difference(model), 1)],
    ),
  ])
}
