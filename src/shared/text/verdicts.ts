import type { Leaderboard, Narrowing, Standing, Verdict, VerdictLimit } from '../model/leaderboard.ts'
import { FEWEST_TASKS } from '../model/leaderboard.ts'
import { counted, inWords, sentences, showCost, showScore } from './display.ts'

// The words for verdicts and for what a comparison lacks, which the window, the command line and the brief share.

export const VERDICT_LABELS: Record<Verdict, string> = {
  recommended: 'Recommended',
  pilot: 'Worth a pilot',
  'not-ready': 'Not ready',
  none: 'No verdict',
}

const LIMIT_LABELS: Record<VerdictLimit, string> = {
  'few-tasks': 'too few tasks',
  missing: 'results are missing',
  score: 'by its score',
  'pass-rate': 'by its pass rate',
  interval: 'its interval is wide',
  tampering: 'it tampered',
}

/** A few words to stand beside a verdict. */
export function verdictNote({ limitedBy, replaced, scripted }: Standing): string {
  const notes = [
    limitedBy !== 'score' && limitedBy && LIMIT_LABELS[limitedBy],
    replaced && 'since replaced',
    scripted && 'scripted',
  ]
  return notes.filter(Boolean).join(', ')
}

export function choiceSentence({ choice, models }: Leaderboard): string {
  const first = models.find(({ model }) => model === choice)
  if (!first) return `There is no first choice. ${whyNoChoice(models)}`
  const verdict = VERDICT_LABELS[first.verdict].toLowerCase()
  return `The first choice${first.scripted ? ', were it a real model,' : ''} is ${first.model}, which is ${verdict}${first.costPerPassUsd === null ? '' : `, at ${showCost(first.costPerPassUsd)} for each pass`}.`
}

export function whyNoChoice(models: Standing[]): string {
  const real = models.some(({ scripted }) => !scripted) ? models.filter(({ scripted }) => !scripted) : models
  const current = real.filter(({ replaced }) => !replaced)
  if (current.every(({ limitedBy }) => limitedBy === 'few-tasks'))
    return `Too few tasks: a verdict needs results on ${FEWEST_TASKS}.`
  const open = current.filter(({ verdict }) => verdict === 'none').map(({ model }) => model)
  return sentences(
    open.length < current.length &&
      `No ${current.length < real.length ? 'current version' : 'model'}${open.length > 0 ? ' with a verdict' : ''} is ready for this work.`,
    open.length > 0 &&
      `${open.length > 3 ? counted(open.length, 'model') : inWords(open)} ${open.length === 1 ? 'has' : 'have'} too few results for a verdict.`,
  )
}

export function missingSentence({ model, missing, bounds }: Standing, amount = counted): string {
  const [low, high] = bounds.map((end) => Number(showScore(end)))
  return `${amount(missing, 'result is', 'results are')} missing for ${model}, which could put it anywhere from ${low} to ${high}.`
}

const MOST_MISSING_NAMED = 6

export function missingSentences({ models }: Leaderboard, amount = counted): string[] {
  const lacking = models.filter(({ missing }) => missing > 0)
  const rest = lacking.length - MOST_MISSING_NAMED
  return [
    ...lacking.slice(0, MOST_MISSING_NAMED).map((each) => missingSentence(each, amount)),
    ...(rest > 0 ? [`Results are missing for ${counted(rest, 'more model')}.`] : []),
  ]
}

export function narrowingSentence(narrowed: Narrowing, amount = counted): string {
  const { byModel, split, runs, since, shared, modelsLeftOut, tracesLeftOut } = narrowed
  const terms = [
    byModel && 'chosen models',
    split && `${split} tasks`,
    runs.length > 0 && `${runs.length === 1 ? 'run' : 'runs'} ${runs.join(', ')}`,
    since && `attempts since ${since}`,
    shared && 'the tasks that every model was set',
  ].filter((term) => typeof term === 'string')
  return `This comparison is narrowed to ${inWords(terms)}. That leaves out ${counted(modelsLeftOut, 'model')} and ${amount(tracesLeftOut, 'trace')} of the suite.`
}
