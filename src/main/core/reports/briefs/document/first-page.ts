import { mean } from '#core/lib/statistics/statistics.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import { CONTROL_LABELS } from '#shared/model/controls.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { FEWEST_TASKS, type Verdict, type VerdictLimit } from '#shared/model/leaderboard.ts'
import { powerSentence } from '#shared/text/comparison.ts'
import { counted, inWords, sentences, showScore, showTime } from '#shared/text/display.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { missingSentences, VERDICT_LABELS, whyNoChoice } from '#shared/text/verdicts.ts'
import { type FirstChoice, firstChoice } from '../../analysis/verdicts.ts'
import { printedTable } from '../results-table.ts'
import {
  aside,
  type Block,
  type ChartPoint,
  heading,
  list,
  type Phrase,
  paragraph,
  present,
} from './blocks.ts'
import { type BriefContent, prose } from './content.ts'
import { correctionNotice } from './correction.ts'
import { versionNotices } from './months.ts'

/** All that a buyer needs to decide. The rest of the brief is the support for it. */
export function firstPage(content: BriefContent, title: string): Block[] {
  const { evidence, leaderboard, anonymous } = content
  const { thresholds, issuer, issuedAt, suite } = evidence
  const choice = firstChoice(leaderboard.models)
  const results = printedTable(content.figures)
  const shown = leaderboard.models.filter(({ model }) => results.rows.some(([name]) => name === model))
  const marks = marksOf(shown)
  return [
    heading(title, 1),
    aside(`Issued by ${issuer.name} on ${showTime(issuedAt)}, from version ${suite.version} of the suite.`),
    ...present(
      anonymous &&
        aside(
          'This is the anonymous form: it names no client, gives volumes in bands and ships no evidence.',
        ),
    ),
    ...prose(content, 'client'),
    ...correctionNotice(content),
    { kind: 'status', text: statusLine(content) },
    ...versionNotices(content),
    heading('Readout'),
    { kind: 'verdict', text: verdictLine(content, choice) },
    paragraph(readout(leaderboard, { countsTasks: !anonymous })),
    ...present<Block>(
      marks.length > 0 && {
        kind: 'chart',
        chart: {
          name: 'scores',
          title: sentences(
            'Score out of 100, with its 95% interval. Dashed lines are the verdict thresholds.',
            marks.some(({ bounds }) => bounds) && 'A dotted line is where missing results could put a score.',
          ),
          marks,
          thresholds: [thresholds.pilotAt, thresholds.recommendAt],
        },
      },
    ),
    ...present<Block>(shown.length > 0 && { kind: 'table', ...results }),
    aside(
      sentences(
        shown.length < leaderboard.models.length && 'The model comparison has the other models.',
        verdictRules(thresholds),
        'A score gives partial credit, and a pass gives none. A dash is a figure that was not measured, not zero.',
      ),
    ),
    ...list(
      sample(content),
      power(content),
      ...missingSentences(leaderboard, content.volumes.of),
      ...cautions(leaderboard, content.volumes.of),
    ),
    ...prose(content, 'summary'),
    heading('Recommended next step'),
    paragraph(nextStep(content, choice)),
    ...prose(content, 'nextStep'),
  ]
}

export function marksOf(models: Standing[]): ChartPoint[] {
  return models.flatMap(({ model, score, interval, missing, bounds }) =>
    score !== null && interval
      ? [{ label: model, score, interval, bounds: missing > 0 ? bounds : undefined }]
      : [],
  )
}

function statusLine({ status, controls, evidence }: BriefContent): Phrase[] {
  const unmet = controls.filter(({ met }) => !met).map(({ name }) => CONTROL_LABELS[name].toLowerCase())
  const reasons = sentences(
    unmet.length > 0 &&
      `${unmet.length} of its ${counted(controls.length, 'control')} ${unmet.length === 1 ? 'is' : 'are'} not met: ${inWords(unmet)}.`,
    evidence.traces.some(({ synthetic }) => synthetic) && 'It holds scripted or synthetic traces.',
  )
  return [
    { strong: `Status: ${status}.` },
    status === 'Prototype'
      ? ` Treat the results as provisional. ${reasons}`
      : ` All ${controls.length} controls are met.`,
  ]
}

function verdictLine({ leaderboard, evidence }: BriefContent, choice: FirstChoice | null): Phrase[] {
  const { models } = leaderboard
  if (!choice) {
    const isJudged = models.some(({ verdict, replaced }) => verdict === 'not-ready' && !replaced)
    return [{ strong: isJudged ? 'Verdict: no first choice.' : 'No verdict.' }, ` ${whyNoChoice(models)}`]
  }
  const { first, level, byCost } = choice
  const headline = `${first.model} is ${VERDICT_LABELS[first.verdict].toLowerCase()}`
  const support = sentences(
    grounds(first, evidence.thresholds),
    level.length > 0 &&
      `It shares its verdict and rank with ${inWords(level.map(({ model }) => model))}${byCost ? ', and costs the least for each passed task' : ''}.`,
  )
  return first.scripted
    ? [
        { strong: 'Verdict: buy nothing on this brief.' },
        ` The results of ${first.model} are scripted or synthetic. Were they real, the rules would say that ${headline}. ${support}`,
      ]
    : [{ strong: `Verdict: ${headline}.` }, ` ${support}`]
}

function grounds(
  { verdict, limitedBy, bounds, missing, interval }: Standing,
  { recommendAt, pilotAt }: Thresholds,
): string {
  const bar = verdict === 'recommended' ? recommendAt : pilotAt
  const shortfalls: Partial<Record<VerdictLimit, string>> = {
    'pass-rate': `Its pass rate is under the ${recommendAt} that Recommended needs.`,
    missing: 'Only its missing results keep it from the figures that Recommended needs.',
    interval: `It is not Recommended, because with so few tasks its true result could be under ${pilotAt}.`,
    tampering: 'It is not Recommended, because it was found to tamper with a task.',
  }
  return sentences(
    `It scores ${missing > 0 ? 'at least ' : ''}${showScore(bounds[0])}, and that verdict needs ${bar}.`,
    limitedBy && shortfalls[limitedBy],
    interval &&
      interval[0] < bar &&
      `Its interval reaches down to ${showScore(interval[0])}, so more tasks could change the verdict.`,
  )
}

function nextStep({ leaderboard: { models }, status }: BriefContent, choice: FirstChoice | null): string {
  if (models.length > 0 && models.every(({ scripted }) => scripted))
    return 'Have the models that you are choosing between run on this suite, and ask for a new brief.'
  const has = (verdict: Verdict): boolean => models.some((each) => each.verdict === verdict && !each.replaced)
  if (!choice)
    return sentences(
      has('not-ready') &&
        'Do not hand this work unsupervised to a model that is not ready. Test again when new versions appear.',
      (has('none') || models.length === 0) &&
        `Have each model without a verdict run and scored on all of the tasks, and on at least ${FEWEST_TASKS}, and ask for a new brief.`,
    )
  const { first, level } = choice
  const names = inWords([first, ...level].slice(0, 3).map(({ model }) => model))
  return sentences(
    first.verdict === 'recommended'
      ? `Confirm ${first.model} on a sample of your own work, at the version tested here, and then adopt it.`
      : `Pilot ${names} on your own work, with a person reviewing the results, before you commit.`,
    status === 'Prototype' && 'Before you sign a contract, ask for a brief that meets every control.',
  )
}

function sample({ evidence: { traces }, leaderboard: { models }, tasks, volumes }: BriefContent): string {
  const open = tasks.filter(({ split }) => split === 'public').length
  const scores = models.flatMap(({ score }) => score ?? [])
  const count = (test: (trace: (typeof traces)[number]) => unknown): string =>
    volumes.of(traces.filter(test).length, 'trace')
  return sentences(
    `The evidence is ${volumes.of(traces.length, 'trace')} of ${counted(models.length, 'model')} on ${volumes.of(tasks.length, 'task')} (${volumes.number(open)} public, ${volumes.number(tasks.length - open)} holdout).`,
    scores.length > 1 && `The models average ${showScore(mean(scores))}.`,
    traces.some(({ split }) => split === 'public')
      ? `You can ask to inspect the ${count(({ split }) => split === 'public')} of public tasks.`
      : 'No trace is of a public task, so none can be inspected.',
    traces.some(({ outcome }) => outcome)
      ? `Reviewers graded ${count(({ outcome }) => outcome)}.`
      : 'No reviewer has graded a trace.',
    traces.some(({ overridden }) => overridden) &&
      `They overrode a check in ${count(({ overridden }) => overridden)}, and the scores include that.`,
  )
}

function power({ leaderboard: { power: reach }, anonymous }: BriefContent): string | null {
  if (!anonymous || !reach) return powerSentence(reach)
  return reach.detectableGap > 100
    ? "This suite can't reliably detect any gap between neighbours."
    : `This suite can detect a gap of about ${reach.detectableGap.toFixed(0)} points between neighbours.`
}

function verdictRules({ recommendAt, pilotAt }: Thresholds): string {
  return sentences(
    `The rules: with missing results at 0, Recommended needs ${recommendAt} and Worth a pilot needs ${pilotAt}, in the score and in the pass rate where a pass is defined.`,
    `Recommended also needs their intervals to stay above ${pilotAt}. There is no verdict under ${FEWEST_TASKS} tasks, or where the missing results would decide it.`,
    "Models that can't be told apart share a rank (=), or have overlapping ranges.",
    'The first choice has the best verdict, then the best rank, then the lowest cost for each pass if all have a price, and otherwise the highest lower bound.',
  )
}
