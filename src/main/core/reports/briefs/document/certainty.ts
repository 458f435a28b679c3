import type { Standing } from '#shared/model/leaderboard.ts'
import { publicGapWarnings } from '#shared/text/comparison.ts'
import { counted, inWords, sentences, showCount } from '#shared/text/display.ts'
import { missingSentence } from '#shared/text/verdicts.ts'
import { benchmarksAmong } from '../../controls/rules.ts'
import { hasPartialCredit } from '../results-table.ts'
import type { Lead } from './answer.ts'
import { type Block, paragraph, present } from './blocks.ts'
import type { BriefContent } from './content.ts'
/** How sure the answer is, and what would change it. */
export function certainty(content: BriefContent, lead: Lead): Block[] {
  const { first } = lead
  const { tasks, status, controls, volumes, leaderboard } = content
  const isGraded = hasPartialCredit([first])
  const [low, high] = (first.interval ?? [0, 100]).map((end) => `${Math.round(end)}${isGraded ? '' : '%'}`)
  const published = tasks.filter(({ benchmark }) => benchmark)
  const unmet = controls.filter(({ met }) => !met).length
  return [
    paragraph(
      { strong: `${confidence(content, lead)}.` },
      ` ${sentences(
        `The test had ${volumes.of(tasks.length, 'task')}. On other tasks like them, ${first.model} would most likely ${isGraded ? 'score' : 'finish'} between ${low} and ${high}.`,
        first.missing > 0 && missingSentence(first, volumes.of),
        published.length > 0 &&
          `${published.length === tasks.length ? 'The' : 'Some'} tasks are from ${benchmarksAmong(published)}, which anyone can read: the models may have seen them, and may do worse on your work.`,
        ...publicGapWarnings(leaderboard),
        status === 'Prototype'
          ? `The brief's status is Prototype, since ${unmet > 0 ? `${unmet} of the controls on how the test was run ${unmet === 1 ? 'is' : 'are'} not met (see the appendix)` : 'it holds scripted results'}.`
          : "The brief's status is Controlled: every control on how the test was run is met.",
      )}`,
    ),
    paragraph({ strong: 'What would change it:' }, ` ${inWords(whatWouldChangeIt(content, lead), 'or')}.`),
  ]
}

/** Whether a verdict's threshold lies within what chance allows, for the figures that the verdict rests on. */
function isNearThreshold({ evidence: { thresholds }, figures }: BriefContent, first: Standing): boolean {
  const ranges = [first.interval, figures.isScoreOnly ? null : first.passInterval].filter(
    (range) => range !== null,
  )
  if (first.verdict === 'not-ready') return ranges.every(([, high]) => high >= thresholds.pilotAt)
  const bar = first.verdict === 'recommended' ? thresholds.recommendAt : thresholds.pilotAt
  return ranges.some(([low]) => low < bar)
}

function confidence(content: BriefContent, { first, level, isChoice }: Lead): string {
  if (first.verdict === 'none') return 'Not sure'
  const isNear = isNearThreshold(content, first)
  if (!isChoice) {
    const isOpen = content.leaderboard.models.some((each) => each.verdict === 'none' && !each.replaced)
    return isNear
      ? 'Only fairly sure, since more tasks could lift it to a pilot'
      : isOpen
        ? 'Sure of the best, but some models have no verdict'
        : 'Sure'
  }
  if (level.length > 0)
    return `${isNear ? 'Only fairly sure of the verdict' : 'Sure of the verdict'}, and not sure which model is best`
  return isNear ? 'Only fairly sure, since more tasks could lower its verdict' : 'Sure'
}

function whatWouldChangeIt(content: BriefContent, { first, level, isChoice }: Lead): string[] {
  const { leaderboard, anonymous } = content
  const [finer] = anonymous ? [] : (leaderboard.power?.smallerGaps ?? [])
  const isClose = level.length > 0 && isChoice
  return present(
    (leaderboard.models.some(
      ({ missing, verdict, limitedBy }) => missing > 0 && (verdict === 'none' || limitedBy === 'missing'),
    ) ||
      (isClose && [first, ...level].some(({ missing }) => missing > 0))) &&
      'the missing results',
    (isClose || first.verdict === 'none' || isNearThreshold(content, first)) &&
      `more tasks${isClose && finer ? ` (about ${showCount(finer.tasks)} would show a gap of ${counted(finer.gap, 'point')})` : ''}`,
    isClose && first.costPerPassUsd !== null && 'a change in prices',
    'a new version of a model',
  )
}
