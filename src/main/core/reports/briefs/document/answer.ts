import type { BriefStatus } from '#shared/api/briefs.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import {
  FEWEST_TASKS,
  type Leaderboard,
  type Pair,
  type Standing,
  type Verdict,
  type VerdictLimit,
} from '#shared/model/leaderboard.ts'
import { inWords, sentences, showCost, showScore } from '#shared/text/display.ts'
import { whyNoChoice } from '#shared/text/verdicts.ts'
import { turnedRound } from '../../analysis/decide.ts'
import { hasPartialCredit } from '../results-table.ts'
import type { Block } from './blocks.ts'
import { present } from './blocks.ts'
import { type BriefContent, percent } from './content.ts'
/** The model that the first page is about: the first choice, or else the best that could be bought. */
export interface Lead {
  first: Standing
  isChoice: boolean
  /** Those that it can't be told apart from, and those that it is ahead of. */
  level: Standing[]
  behind: Standing[]
  /** Those that share too few tasks with it. */
  unjudged: Standing[]
}

export function leadOf({ models, pairs, choice }: Leaderboard): Lead | null {
  const scored = models.filter(({ score }) => score !== null)
  const real = scored.some(({ scripted }) => !scripted) ? scored.filter(({ scripted }) => !scripted) : scored
  const buyable = real.filter(({ replaced }) => !replaced)
  const first = buyable.find(({ model }) => model === choice) ?? buyable[0]
  if (!first) return null
  const rivals = (test: (pair: Pair) => boolean): Standing[] =>
    buyable.filter(({ model }) =>
      pairs.some((pair) =>
        pair.a === first.model
          ? pair.b === model && test(pair)
          : pair.b === first.model && pair.a === model && test(turnedRound(pair)),
      ),
    )
  return {
    first,
    isChoice: first.model === choice,
    level: rivals(({ decided, tasks }) => !decided && tasks >= (first.verdict === 'none' ? 1 : FEWEST_TASKS)),
    unjudged: rivals(({ tasks }) => tasks < FEWEST_TASKS),
    behind: rivals(({ decided, difference }) => decided && Number(difference) > 0),
  }
}

const MOST_NAMED = 3

export function namesOf(models: Standing[]): string {
  const names = models.map(({ model }) => model)
  return inWords(
    names.length > MOST_NAMED
      ? [...names.slice(0, MOST_NAMED - 1), `${names.length - MOST_NAMED + 1} others`]
      : names,
  )
}

/** Which to buy, or why none. */
export function answer(content: BriefContent, lead: Lead | null): Block {
  if (!lead)
    return {
      kind: 'answer',
      headline: 'There is no answer yet.',
      text: 'No model that could be bought has a result.',
    }
  const [headline, text] = lead.isChoice ? forChoice(content, lead) : forNone(content, lead)
  return { kind: 'answer', headline, text }
}

function forChoice(content: BriefContent, { first, level, behind, unjudged }: Lead): [string, string] {
  const { evidence } = content
  const { achieved, costsLess, cheapestOf } = termsOf(content)
  const isRecommended = first.verdict === 'recommended'
  const cheapest = [first, ...level].find(
    (each, _, all) =>
      ['recommended', 'pilot'].includes(each.verdict) &&
      all.every((other) => other === each || costsLess(each, other)),
  )
  const headline =
    level.length > 0
      ? `${namesOf([first, ...level])} can't be told apart${cheapest ? `, and ${cheapest.model} costs ${level.length > 1 ? 'least' : 'less'}` : ''}.`
      : isRecommended
        ? `Choose ${first.model}.`
        : `${first.model} is the best choice, and is worth a pilot before you commit.`
  const rival = cheapestOf(level) ?? level[0]
  return [
    headline,
    sentences(
      rival &&
        `${first.model} is the first choice, and is ${isRecommended ? 'recommended' : 'worth a pilot before you commit'}.`,
      `It ${achieved(first)}.`,
      behind.length > 0 && `It is clearly ahead of ${namesOf(behind)}.`,
      shortfall(first, evidence.thresholds),
      unjudged.length > 0 && `There are too few results to compare it with ${namesOf(unjudged)}.`,
      rival && `${rival.model} ${achieved(rival)}, and ${VERDICT_PHRASES[rival.verdict]}.`,
    ),
  ]
}

const VERDICT_PHRASES: Record<Verdict, string> = {
  recommended: 'is recommended too',
  pilot: 'is worth a pilot',
  'not-ready': 'is not ready',
  none: 'has too few results for a verdict',
}

function forNone(content: BriefContent, { first, level, behind }: Lead): [string, string] {
  const { evidence } = content
  const { models } = content.leaderboard
  const { achieved, costsLess, cheapestOf } = termsOf(content)
  const isJudged = first.verdict === 'not-ready'
  const isSettled = models.every(
    ({ verdict, replaced, scripted }) => verdict !== 'none' || replaced || scripted !== first.scripted,
  )
  const why =
    first.limitedBy === 'few-tasks'
      ? `too few tasks have a result, where a verdict needs ${FEWEST_TASKS}`
      : 'too many results are missing'
  const rival = cheapestOf(level)
  const isAlone = models.length === 1
  return [
    !isJudged
      ? `It is too early to choose: ${why}.`
      : isSettled
        ? `${isAlone ? `Don't buy ${first.model}` : 'Buy none of these'} for unsupervised work yet.`
        : 'Buy none of these yet.',
    sentences(
      `${isAlone ? 'It' : `The best${isJudged ? '' : ' so far'}, ${first.model},`} ${achieved(first)}.`,
      isJudged &&
        `A pilot needs at least ${evidence.thresholds.pilotAt}${first.limitedBy === 'score' && hasPartialCredit([first]) ? ' points' : '% finished'}.`,
      isJudged && !isSettled && whyNoChoice(models),
      behind.length > 0 && `${first.model} is clearly ahead of ${namesOf(behind)}.`,
      level.length > 0 && `These results can't tell ${first.model} apart from ${namesOf(level)}.`,
      rival && costsLess(rival, first) && `${rival.model} costs less: it ${achieved(rival)}.`,
    ),
  ]
}

interface Terms {
  achieved(standing: Standing): string
  costsLess(a: Standing, b: Standing): boolean
  cheapestOf(models: Standing[]): Standing | undefined
}

/** A price is for each finished task, unless nothing says what finishes one. */
function termsOf({ figures: { isScoreOnly } }: BriefContent): Terms {
  const priceOf = (each: Standing): number | null => (isScoreOnly ? each.meanCostUsd : each.costPerPassUsd)
  const scored = ({ score }: Standing): string => `scored ${showScore(score)} out of 100`
  return {
    achieved(standing) {
      const price = priceOf(standing)
      const tasks = `the tasks${standing.missing > 0 ? ' that it has results for' : ''}`
      return present(
        isScoreOnly
          ? `${scored(standing)} on ${tasks}`
          : `finished ${percent(Number(standing.passRate))} of ${tasks}`,
        price !== null && `at ${showCost(price)} for each`,
        !isScoreOnly && hasPartialCredit([standing]) && `and ${scored(standing)} with partial credit`,
      ).join(', ')
    },
    costsLess(a, b) {
      const [ours, theirs] = [priceOf(a), priceOf(b)]
      return ours !== null && theirs !== null && showCost(ours) !== showCost(theirs) && ours < theirs
    },
    cheapestOf: (models) =>
      models
        .filter((each) => priceOf(each) !== null)
        .sort((a, b) => Number(priceOf(a)) - Number(priceOf(b)))[0],
  }
}

function shortfall({ verdict, limitedBy }: Standing, { recommendAt, pilotAt }: Thresholds): string {
  const causes: Record<VerdictLimit, string> = {
    score: `that needs a score of ${recommendAt}`,
    'pass-rate': `that needs ${recommendAt}% of the tasks finished`,
    missing: 'some of its results are missing',
    interval: `with so few tasks its true result could be under ${pilotAt}`,
    tampering: 'it was found to tamper with a task',
    'few-tasks': 'there are too few tasks',
  }
  return verdict === 'pilot' && limitedBy
    ? `It is not recommended outright, because ${causes[limitedBy]}.`
    : ''
}

export function nextStep(lead: Lead | null, status: BriefStatus): string {
  if (!lead || lead.first.scripted)
    return 'Have the models that you are choosing between run on these tasks, and ask for a new brief.'
  const { first, level, isChoice } = lead
  if (!isChoice)
    return first.verdict === 'not-ready'
      ? 'Keep a person in charge of this work, and test again when new versions appear.'
      : `Wait for results on ${first.limitedBy === 'few-tasks' ? 'more' : 'all of the'} tasks before you decide.`
  const contenders = [
    first,
    ...level.filter(({ verdict }) => verdict === 'recommended' || verdict === 'pilot'),
  ].slice(0, MOST_NAMED)
  return sentences(
    first.verdict === 'recommended' && contenders.length === 1
      ? `Confirm ${first.model} on a sample of your own work, at the version tested here.`
      : `Pilot ${namesOf(contenders)} on your own work, with a person checking the results.`,
    status === 'Prototype' && 'Before you sign a contract, ask for a brief that meets every control.',
  )
}
