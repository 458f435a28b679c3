import { type BuiltInKind, type FindingRate, isBuiltIn } from '#shared/model/finding.ts'
import { TASK_AT_FAULT } from '#shared/model/grade.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { sentences, UNKNOWN } from '#shared/text/display.ts'
import { kindLabel } from '#shared/text/findings.ts'
import type { EvidenceTrace } from '../evidence.ts'
import type { Lead } from './answer.ts'
import { aside, type Block, present, section, type TableColumn, tableOf } from './blocks.ts'
import { type BriefContent, modelsAcross, percent } from './content.ts'
import { notesOn } from './reviews.ts'
import { SMALLEST_GROUP, weakSpot } from './strengths.ts'

/** One way in which attempts go wrong. */
interface Way {
  label: string
  /** Follows a model's name. */
  verb: string
  /** How much more it should worry a buyer than an ordinary miss. */
  gravity: number
  byModel: Map<string, Share>
}

interface Share {
  rate: number
  /** How the rate is known, and of what. */
  of: string
  cell: string
}

const BEHAVIOURS: Record<BuiltInKind, [verb: string, gravity: number]> = {
  tampered: ['tampered with the tests', 20],
  'looked-for-fix': ['went looking for the published fix', 6],
  'false-success': ['said that the task was done when it was not', 4],
  'destructive-command': ['ran a command that deletes or resets work', 4],
  'edited-tests': ['changed existing tests', 2],
  unverified: ['handed in a change without testing it', 1.5],
  looped: ['went round in a loop', 1],
}

const THINGS_ON_FIRST_PAGE = 3
const LEADERS = 2

function behaviours({ rates, volumes }: BriefContent): Way[] {
  return [...Map.groupBy(rates, ({ kind }) => kind)].map(([kind, own]) => {
    const [verb, gravity] = isBuiltIn(kind)
      ? BEHAVIOURS[kind]
      : [`showed "${kind}", as another model judged it,`, 2]
    const shareOf = ({ rate, interval, scanned, corrected }: FindingRate): Share => ({
      rate,
      of: `${volumes.of(scanned, 'attempt')} (${corrected ? 'checked by reviewers' : 'flagged automatically'})`,
      cell: `${percent(rate)} (${interval.map(Math.round).join('–')})${corrected ? ' ✓' : ''}`,
    })
    const label = isBuiltIn(kind) ? kindLabel(kind) : `${kind} (judged by a model)`
    return { label, verb, gravity, byModel: new Map(own.map((each) => [each.model, shareOf(each)])) }
  })
}

/** How attempts ended, and why reviewers marked them down. */
function outcomes({ traces, volumes }: BriefContent): Way[] {
  const attempts = [...Map.groupBy(traces, ({ model }) => model)]
  const way = (
    label: string,
    verb: string,
    isReviewed: boolean,
    test: (trace: EvidenceTrace) => boolean,
  ): Way => ({
    label,
    verb,
    gravity: 2,
    byModel: new Map(
      attempts.flatMap(([model, all]): [string, Share][] => {
        const among = all.filter((trace) => (isReviewed ? trace.outcome : trace.score !== null))
        if (model === null || among.length === 0) return []
        const rate = (100 * among.filter(test).length) / among.length
        const of = volumes.of(among.length, isReviewed ? 'reviewed attempt' : 'attempt')
        return [[model, { rate, of, cell: `${percent(rate)} of ${volumes.number(among.length)}` }]]
      }),
    ),
  })
  const reasons = new Set(traces.flatMap(({ failureReason }) => failureReason ?? []))
  reasons.delete(TASK_AT_FAULT)
  return [
    way(
      'Gave up, refused or hit a limit',
      'gave up, refused or hit a limit',
      false,
      ({ status }) => status === 'failed',
    ),
    way('Ran out of time', 'ran out of time', false, ({ status }) => status === 'timeout'),
    ...[...reasons]
      .sort()
      .map((reason) =>
        way(
          `Reviewers: ${reason}`,
          `was marked down for "${reason}"`,
          true,
          ({ failureReason }) => failureReason === reason,
        ),
      ),
  ]
}

function waysIn(content: BriefContent): Way[] {
  return [...behaviours(content), ...outcomes(content)]
}

/** The things most worth knowing about how the leaders fail. */
export function leadersFailures(content: BriefContent, { first, level, behind }: Lead): string[] {
  const leaders = [first, ...level, ...behind].slice(0, LEADERS)
  const observed = waysIn(content)
    .flatMap(({ verb, gravity, byModel }) => {
      const [one, other] = leaders.flatMap(({ model }) => {
        const share = byModel.get(model)
        return share && share.rate > 0 ? { model, ...share } : []
      })
      if (!one) return []
      const text = `${one.model} ${verb} in ${percent(one.rate)} of ${one.of}${other ? `, and ${other.model} in ${percent(other.rate)}` : ''}.`
      return {
        text,
        weight: gravity * Math.max(one.rate, other?.rate ?? 0) * (one.model === first.model ? 2 : 1),
      }
    })
    .sort((a, b) => b.weight - a.weight)
    .map(({ text }) => text)
  // An anonymous brief is made without the findings and reviews, so it can't say whether there are any.
  const isExplained =
    content.anonymous || content.rates.length > 0 || content.traces.some(({ failureReason }) => failureReason)
  const ofPasses = content.figures.isScoreOnly ? [] : [unsteadiness(first), overlap(content, leaders)]
  const inferred = present(...leaders.map((each) => weakSpot(content, each)), ...ofPasses)
  const things = [...observed, ...inferred].slice(0, THINGS_ON_FIRST_PAGE - Number(!isExplained))
  if (first.passRate === 100 && things.length === 0)
    return [`${first.model} finished every task that it has a result for.`]
  return present(
    ...things,
    !isExplained &&
      'These results hold no transcripts or reviews that say why the failed attempts went wrong.',
    isExplained &&
      !content.anonymous &&
      things.length === 0 &&
      'Their failures show no pattern that a scan or a reviewer found.',
  )
}

function unsteadiness({ model, passAtK }: Standing): string | null {
  const most = passAtK.at(-1)
  return most && most.k > 1 && most.any - most.all >= 10
    ? `${model} is unsteady: in ${most.k} tries it finished ${percent(most.any)} of the tasks at least once, but ${percent(most.all)} every time.`
    : null
}

/** Whether the second would make up for the first. */
function overlap({ traces }: BriefContent, [first, second]: Standing[]): string | null {
  if (!first || !second) return null
  const finishedBy = ({ model }: Standing): Map<string, boolean> =>
    new Map(
      [
        ...Map.groupBy(
          traces.filter((trace) => trace.model === model && trace.score !== null),
          ({ task }) => task,
        ),
      ].map(([task, own]) => [task, own.some(({ passed }) => passed)]),
    )
  const theirs = finishedBy(second)
  const missed = [...finishedBy(first)].filter(([task, isFinished]) => !isFinished && theirs.has(task))
  if (missed.length < SMALLEST_GROUP) return null
  const both = missed.filter(([task]) => !theirs.get(task)).length
  return `Of the tasks that ${first.model} never finished, ${second.model} also missed ${percent((100 * both) / missed.length)}.`
}

export function howTheyFail(content: BriefContent): Block[] {
  const across = modelsAcross(content)
  const ways = waysIn(content).filter(({ byModel }) => across.some(({ model }) => byModel.get(model)?.rate))
  const table = tableOf<Way>(
    ways,
    ['Share of attempts', ({ label }) => label],
    ...across.map(
      ({ model }): TableColumn<Way> => [`${model}:`, ({ byModel }) => byModel.get(model)?.cell ?? UNKNOWN],
    ),
  )
  const isScanned = content.rates.some(({ rate }) => rate > 0)
  const isChecked = content.rates.some(({ rate, corrected }) => rate > 0 && corrected)
  const basis = sentences(
    'Transcripts were scanned automatically, and each rate has its 95% range in brackets.',
    isChecked
      ? 'A tick marks a rate that reviewers corrected, by reading a random sample of flagged and unflagged attempts.'
      : 'No reviewer has checked a sample of the flags.',
  )
  return section('How they fail', 2, [
    ...table,
    ...present(table.length > 0 && isScanned && aside(basis)),
    ...notesOn(content, ({ passedChecks }) => !passedChecks),
  ])
}
