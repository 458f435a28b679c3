import { mean } from '#core/lib/statistics/statistics.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import { CONTROL_LABELS } from '#shared/model/controls.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { powerSentence } from '#shared/text/comparison.ts'
import { counted, inWords, sentences, showScore, showTime } from '#shared/text/display.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { choiceAmong } from '../figures.ts'
import { printedTable } from '../results-table.ts'
import { type FirstChoice, LEAST_COVERAGE, verdictOf } from '../verdict.ts'
import { aside, type Block, heading, list, type Phrase, paragraph, present } from './blocks.ts'
import { type BriefContent, prose } from './content.ts'
import { correctionNotice } from './correction.ts'
import { versionNotices } from './months.ts'

/** All that a buyer needs to decide. The rest of the brief is the support for it. */
export function firstPage(content: BriefContent, title: string): Block[] {
  const { evidence, leaderboard, anonymous } = content
  const { thresholds, issuer, issuedAt, suite } = evidence
  const choice = choiceAmong(content.figures, thresholds)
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
          title: 'Score out of 100, with its 95% interval. Dashed lines are the verdict thresholds.',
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
    ...list(sample(content), power(content), ...cautionsOf(content)),
    ...prose(content, 'summary'),
    heading('Recommended next step'),
    paragraph(nextStep(content, choice)),
    ...prose(content, 'nextStep'),
  ]
}

export function marksOf(models: Standing[]): { label: string; score: number; interval: [number, number] }[] {
  return models.flatMap(({ model, score, interval }) =>
    score !== null && interval ? [{ label: model, score, interval }] : [],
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

function isScripted({ figures }: BriefContent, standing: Standing): boolean {
  return figures.verdicts.some(({ model, scripted }) => scripted && model === standing.model)
}

function verdictLine(content: BriefContent, choice: FirstChoice | null): Phrase[] {
  if (!choice) return [{ strong: 'No verdict.' }, ' No model has a score on enough of the tasks.']
  const { first, verdict, level, byCost } = choice
  const { recommendAt, pilotAt } = content.evidence.thresholds
  const [low, high] = first.interval ?? [0, 100]
  const bar = verdict === 'recommended' ? recommendAt : pilotAt
  const isAnyReady = content.leaderboard.models.some((each) =>
    ['recommended', 'pilot'].includes(verdictOf(each, content.evidence.thresholds)),
  )
  const headline =
    {
      recommended: `${first.model} is recommended`,
      pilot: `${first.model} is worth a pilot`,
    }[verdict as string] ?? `no model ${isAnyReady ? 'that could be chosen ' : ''}is ready for this work`
  const support = sentences(
    verdict === 'not-ready'
      ? `The first choice, ${first.model}, scores ${showScore(first.score)}, and a pilot needs ${bar}.`
      : `It scores ${showScore(first.score)}, and that verdict needs ${bar}.`,
    verdict === 'not-ready'
      ? high >= bar && `Its interval reaches ${showScore(high)}, so more tasks could change that.`
      : low < bar && `Its interval reaches down to ${showScore(low)}, so more tasks could change that.`,
    verdict !== 'not-ready' &&
      level.length > 0 &&
      `It shares its rank with ${inWords(level.map(({ model }) => model))}${byCost ? ', and costs the least for each passed task' : ''}.`,
  )
  return isScripted(content, first)
    ? [
        { strong: 'Verdict: buy nothing on this brief.' },
        ` The results of ${first.model} are scripted or synthetic. Were they real, the rules would say that ${headline}. ${support}`,
      ]
    : [{ strong: `Verdict: ${headline}.` }, ` ${support}`]
}

function nextStep(content: BriefContent, choice: FirstChoice | null): string {
  if (!choice) return 'Have the models run and scored on the whole suite, and ask for a new brief.'
  if (isScripted(content, choice.first))
    return 'Have the models that you are choosing between run on this suite, and ask for a new brief.'
  const { first, verdict, level } = choice
  const names = inWords([first, ...level].slice(0, 3).map(({ model }) => model))
  return sentences(
    verdict === 'not-ready' &&
      `Do not hand this work to a model unsupervised. If you must choose now, trial ${names} with a person checking every result; otherwise test again when new versions appear.`,
    verdict === 'pilot' &&
      `Pilot ${names} on your own work, with a person reviewing the results, before you commit.`,
    verdict === 'recommended' &&
      `Confirm ${first.model} on a sample of your own work, at the version tested here, and then adopt it.`,
    content.status === 'Prototype' && 'Before you sign a contract, ask for a brief that meets every control.',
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

function cautionsOf({ leaderboard, anonymous }: BriefContent): string[] {
  if (!anonymous) return cautions(leaderboard)
  // Those that count traces are left out; the comparison has their bands.
  const models = leaderboard.models.map((each) => ({
    ...each,
    errors: 0,
    unscored: 0,
    failed: 0,
    timeouts: 0,
  }))
  return cautions({ ...leaderboard, models, unattributed: 0 })
}

function verdictRules({ recommendAt, pilotAt }: Thresholds): string {
  return (
    `The rules: an unrounded score of ${recommendAt} or more is Recommended, ${pilotAt} or more is Worth a pilot, and less is Not ready. ` +
    `A model scored on under ${LEAST_COVERAGE}% of the tasks gets no verdict. Models that can't be told apart share a rank (=). ` +
    'Among the real models of the best rank and verdict, the first choice is the cheapest for each passed task if all have a price, and otherwise the highest score.'
  )
}
