import { mean } from '#core/lib/statistics/statistics.ts'
import { CONTROL_LABELS } from '#shared/model/controls.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { powerSentence, showRank } from '#shared/text/comparison.ts'
import {
  counted,
  inWords,
  sentences,
  showCost,
  showDuration,
  showRate,
  showScore,
  showTime,
} from '#shared/text/display.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { aside, type Block, heading, list, paragraph, present, type Span, tableOf } from './blocks.ts'
import { correctionNotice } from './correction.ts'
import { type Findings, prose } from './findings.ts'
import { versionNotices } from './months.ts'
import { type Choice, choose, verdictOf, verdictRules } from './verdict.ts'

const MODELS_SHOWN = 6

/** All that a buyer needs to decide. The rest of the brief is the support for it. */
export function firstPage(findings: Findings, title: string): Block[] {
  const { evidence, leaderboard, anonymous } = findings
  const { thresholds, issuer, issuedAt, suite } = evidence
  const real = leaderboard.models.filter((each) => !isScripted(findings, each))
  const choice = choose({ models: real }, thresholds) ?? choose(leaderboard, thresholds)
  const shown = leaderboard.models.filter((each, index) => index < MODELS_SHOWN || each === choice?.first)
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
    ...prose(findings, 'client'),
    ...correctionNotice(findings),
    { kind: 'status', text: statusLine(findings) },
    ...versionNotices(findings),
    heading('Readout'),
    { kind: 'verdict', text: verdictLine(findings, choice) },
    paragraph(
      anonymous ? readout(leaderboard).replace(/\) over [\d,]+ tasks?\./, ').') : readout(leaderboard),
    ),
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
    ...tableOf(
      shown,
      ['Model', ({ model }) => model],
      ['Rank:', (each) => showRank(each, leaderboard.models)],
      ['Score:', ({ score }) => showScore(score)],
      ['Pass rate:', ({ passRate }) => showRate(passRate)],
      ['Cost a pass:', ({ costPerPassUsd }) => showCost(costPerPassUsd)],
      ['P95 time:', ({ p95LatencyMs }) => showDuration(p95LatencyMs)],
      ['Coverage:', ({ coverage }) => showRate(coverage)],
      [
        'Verdict',
        (each) => `${verdictOf(each, thresholds)}${isScripted(findings, each) ? ', were it real' : ''}`,
      ],
    ),
    aside(
      sentences(
        shown.length < leaderboard.models.length && 'The model comparison has the other models.',
        verdictRules(thresholds),
        'A score gives partial credit, and a pass gives none. A dash is a figure that was not measured, not zero.',
      ),
    ),
    ...list(sample(findings), power(findings), ...cautionsOf(findings)),
    ...prose(findings, 'summary'),
    heading('Recommended next step'),
    paragraph(nextStep(findings, choice)),
    ...prose(findings, 'nextStep'),
  ]
}

export function marksOf(models: Standing[]): { label: string; score: number; interval: [number, number] }[] {
  return models.flatMap(({ model, score, interval }) =>
    score !== null && interval ? [{ label: model, score, interval }] : [],
  )
}

function statusLine({ status, controls, evidence }: Findings): Span[] {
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

function isScripted({ evidence }: Findings, standing: Standing): boolean {
  return evidence.traces.some(({ model, synthetic }) => synthetic && model === standing.model)
}

function verdictLine(findings: Findings, choice: Choice | null): Span[] {
  if (!choice) return [{ strong: 'No verdict.' }, ' No model has a score on enough of the tasks.']
  const { first, verdict, level, byCost } = choice
  const { recommendAt, pilotAt } = findings.evidence.thresholds
  const [low, high] = first.interval ?? [0, 100]
  const bar = verdict === 'Recommended' ? recommendAt : pilotAt
  const isAnyReady = findings.leaderboard.models.some((each) =>
    ['Recommended', 'Worth a pilot'].includes(verdictOf(each, findings.evidence.thresholds)),
  )
  const headline =
    {
      Recommended: `${first.model} is recommended`,
      'Worth a pilot': `${first.model} is worth a pilot`,
    }[verdict as string] ?? `no model ${isAnyReady ? 'that could be chosen ' : ''}is ready for this work`
  const support = sentences(
    verdict === 'Not ready'
      ? `The first choice, ${first.model}, scores ${showScore(first.score)}, and a pilot needs ${bar}.`
      : `It scores ${showScore(first.score)}, and that verdict needs ${bar}.`,
    verdict === 'Not ready'
      ? high >= bar && `Its interval reaches ${showScore(high)}, so more tasks could change that.`
      : low < bar && `Its interval reaches down to ${showScore(low)}, so more tasks could change that.`,
    verdict !== 'Not ready' &&
      level.length > 0 &&
      `It shares its rank with ${inWords(level.map(({ model }) => model))}${byCost ? ', and costs the least for each passed task' : ''}.`,
  )
  return isScripted(findings, first)
    ? [
        { strong: 'Verdict: buy nothing on this brief.' },
        ` The results of ${first.model} are scripted or synthetic. Were they real, the rules would say that ${headline}. ${support}`,
      ]
    : [{ strong: `Verdict: ${headline}.` }, ` ${support}`]
}

function nextStep(findings: Findings, choice: Choice | null): string {
  if (!choice) return 'Have the models run and scored on the whole suite, and ask for a new brief.'
  if (isScripted(findings, choice.first))
    return 'Have the models that you are choosing between run on this suite, and ask for a new brief.'
  const { first, verdict, level } = choice
  const names = inWords([first, ...level].slice(0, 3).map(({ model }) => model))
  return sentences(
    verdict === 'Not ready' &&
      `Do not hand this work to a model unsupervised. If you must choose now, trial ${names} with a person checking every result; otherwise test again when new versions appear.`,
    verdict === 'Worth a pilot' &&
      `Pilot ${names} on your own work, with a person reviewing the results, before you commit.`,
    verdict === 'Recommended' &&
      `Confirm ${first.model} on a sample of your own work, at the version tested here, and then adopt it.`,
    findings.status === 'Prototype' &&
      'Before you sign a contract, ask for a brief that meets every control.',
  )
}

function sample({ evidence: { traces }, leaderboard: { models }, tasks, volumes }: Findings): string {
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

function power({ leaderboard: { power: reach }, anonymous }: Findings): string | null {
  if (!anonymous || !reach) return powerSentence(reach)
  return reach.detectableGap > 100
    ? "This suite can't reliably detect any gap between neighbours."
    : `This suite can detect a gap of about ${reach.detectableGap.toFixed(0)} points between neighbours.`
}

function cautionsOf({ leaderboard, anonymous }: Findings): string[] {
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
