import type { Interval, Leaderboard, Pair, Standing } from '#shared/model/leaderboard.ts'
import { FEWEST_TASKS } from '#shared/model/leaderboard.ts'
import { powerSentence, reviewedShare, showRank } from '#shared/text/comparison.ts'
import { showInterval, showRate, showScore, UNKNOWN } from '#shared/text/display.ts'
import { cautions, pairVerdict, showPreferences } from '#shared/text/readout.ts'
import { missingSentences, VERDICT_LABELS } from '#shared/text/verdicts.ts'
import { hasPartialCredit } from '../results-table.ts'
import { leadOf } from './answer.ts'
import { type Block, list, section, type TableColumn, tableOf } from './blocks.ts'
import { type BriefContent, modelsAcross, percent, signed } from './content.ts'

// Past this, a page can't hold every pair. evidence.json has them all.
const ALL_PAIRS_UP_TO = 4

const MODEL: TableColumn<Standing> = ['Model', ({ model }) => model]

export function figuresInFull(content: BriefContent): Block[] {
  const { leaderboard, volumes, anonymous } = content
  const { models } = leaderboard
  const isGraded = hasPartialCredit(models)
  const withRange = (value: number | null, interval: Interval | null): string =>
    value === null || !interval ? UNKNOWN : `${showScore(value)} (${interval.map(showScore).join('–')})`
  const amount = (
    header: string,
    field: 'tasks' | 'traces' | 'errors' | 'unscored',
  ): TableColumn<Standing> | false =>
    models.some((each) => each[field] > 0) && [`${header}:`, (each) => volumes.number(each[field])]
  const inTries =
    (field: 'any' | 'all') =>
    ({ passAtK }: Standing): string => {
      const most = passAtK.at(-1)
      return most && most.k > 1 ? `${percent(most[field])} in ${most.k} tries` : UNKNOWN
    }
  return section('The figures in full', 3, [
    ...tableOf<Standing>(
      models,
      MODEL,
      ['Rank:', (each) => showRank(each, models)],
      isGraded && ['Score:', ({ score, interval }) => withRange(score, interval)],
      ['Finished, %:', ({ passRate, passInterval }) => withRange(passRate, passInterval)],
      amount('Tasks', 'tasks'),
      models.some(({ coverage }) => coverage !== 100) && [
        'Of the suite:',
        ({ coverage }) => showRate(coverage),
      ],
      amount('Attempts', 'traces'),
      amount('Errors', 'errors'),
      amount('Unscored', 'unscored'),
      models.length > modelsAcross(content).length && ['Verdict', ({ verdict }) => VERDICT_LABELS[verdict]],
    ),
    ...tableOf<Standing>(
      models,
      MODEL,
      ['Finished at least once:', inTries('any')],
      ['Finished every time:', inTries('all')],
      [
        'Recovered from a failed step:',
        ({ recovery, recoverySamples }) =>
          recovery === null ? UNKNOWN : `${percent(recovery)} of ${volumes.number(recoverySamples)}`,
      ],
      ...(models.some(({ reviewed }) => reviewed > 0)
        ? ([
            ['Attempts reviewed:', (each) => showRate(reviewedShare(each))],
            ['Score without reviews:', ({ automatic }) => showScore(automatic.score)],
          ] satisfies TableColumn<Standing>[])
        : []),
    ),
    ...headToHead(content),
    ...list(
      power(leaderboard, anonymous),
      ...missingSentences(
        { ...leaderboard, models: models.filter((each) => each !== leadOf(leaderboard)?.first) },
        volumes.of,
      ),
      ...cautions({ ...leaderboard, publicGaps: [] }, volumes.of),
    ),
  ])
}

function headToHead({ leaderboard: { models, pairs }, volumes, anonymous }: BriefContent): Block[] {
  const place = new Map(models.map((each, index) => [each.model, index]))
  const isNear = ({ a, b }: Pair): boolean => place.get(a) === 0 || place.get(b) === Number(place.get(a)) + 1
  return tableOf<Pair>(
    pairs.filter(
      (pair) =>
        (pair.tasks >= FEWEST_TASKS || pair.preferences) &&
        (models.length <= ALL_PAIRS_UP_TO || isNear(pair)),
    ),
    ['Model', ({ a }) => a],
    ['Against', ({ b }) => b],
    ['Shared tasks:', ({ tasks }) => volumes.number(tasks)],
    !anonymous && [
      'Won and lost:',
      ({ wins, losses }) => `${volumes.number(wins)} to ${volumes.number(losses)}`,
    ],
    [
      'Lead in points:',
      ({ difference, interval }) =>
        `${signed(difference, 1)}${interval ? ` (${showInterval(interval)})` : ''}`,
    ],
    ['Verdict', pairVerdict],
    ['Blind choices', showPreferences],
  )
}

function power({ power: reach }: Leaderboard, anonymous: boolean): string | null {
  if (!anonymous || !reach) return powerSentence(reach)
  return reach.detectableGap > 100
    ? "This suite can't reliably detect any gap between neighbours."
    : `This suite can detect a gap of about ${reach.detectableGap.toFixed(0)} points between neighbours.`
}
