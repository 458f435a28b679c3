import { blankRows } from '#core/benchmark/scoring/score-answer.ts'
import { mean, variance } from '#core/lib/statistics/statistics.ts'
import type { Factor } from '#shared/model/audit.ts'
import type { Pins, Rubric, TaskPacket } from '#shared/model/task.ts'
import { counted, sentences, showCount, showRate, showScore } from '#shared/text/display.ts'
import { modelScores } from '../controls/ranking.ts'
import type { TraceRow } from '../controls/trace-rows.ts'

// No reason quotes a prompt, a check or a file's name, so a masked holdout's audit can be shown.

export type Measure = Omit<Factor, 'weight'> & { advice: string }

const REPRODUCING_PINS = ['model', 'revision', 'seed', 'temperature'] as const
const PINS = [...REPRODUCING_PINS, 'tokenBudget'] as const
const LOOSE_CHECKS = ['contains', 'not-contains', 'regex', 'no-secrets', 'no-repeated-failures']
const LIST = new Intl.ListFormat('en-GB')
const NO_CHECKS = unknown('It has no checks here: its scores came with an import.')

function unknown(reason: string): Measure {
  return { score: null, reason, advice: '' }
}

/** The percentage of the task's points on checks of each kind. */
function shares({ checks = [] }: TaskPacket, rubric: Rubric): Record<string, number> {
  const totals = { exact: 0, loose: 0, judge: 0, reviewer: 0 }
  for (const [index, { decidedBy, weight }] of blankRows(checks, rubric).entries()) {
    const rule = LOOSE_CHECKS.includes(checks[index]?.type ?? '') ? 'loose' : 'exact'
    totals[decidedBy === 'judge' || decidedBy === 'reviewer' ? decidedBy : rule] += weight
  }
  return Object.fromEntries(Object.entries(totals).map(([kind, sum]) => [kind, Number(sum.toFixed(9))]))
}

export function determinism(packet: TaskPacket, rubric: Rubric): Measure {
  if (!packet.checks?.length) return NO_CHECKS
  const { judge = 0, reviewer = 0 } = shares(packet, rubric)
  return {
    score: 100 - judge,
    reason: `${showRate(100 - judge)} of the weight is decided without a judge${reviewer > 0 ? `, including ${showRate(reviewer)} by a reviewer` : ''}.`,
    advice: 'Move weight from the judge to checks that a rule decides.',
  }
}

export function specificity(packet: TaskPacket, rubric: Rubric): Measure {
  if (!packet.checks?.length) return NO_CHECKS
  const { exact = 0, loose = 0, judge = 0, reviewer = 0 } = shares(packet, rubric)
  return {
    score: exact + loose / 2,
    reason: `${showRate(exact)} of the weight is on exact checks, ${showRate(loose)} on loose matching and ${showRate(judge + reviewer)} on opinion.`,
    advice: 'Ask for an answer that can be compared exactly, such as a JSON field, a number or a test.',
  }
}

export function populationSigma(scores: number[]): number {
  return Math.sqrt(variance(scores, 0)) / 100
}

export function discrimination(traces: TraceRow[], target: number): Measure {
  const scores = modelScores(traces).map(({ score }) => score)
  if (scores.length < 2) return unknown('It takes the scores of two models to measure a spread.')
  const sigma = populationSigma(scores)
  return {
    score: 100 * Math.min(1, sigma / target),
    reason: `The scores of ${counted(scores.length, 'model')} spread by ${showScore(100 * sigma)} points (standard deviation), against a target of ${showScore(100 * target)}.`,
    advice:
      mean(scores) >= 50
        ? 'Add a requirement that only the stronger models will meet.'
        : 'Give points for steps on the way, so that the stronger models pull ahead.',
  }
}

function unset(pins: Pins | undefined, names: readonly (keyof Pins)[]): string[] {
  return names
    .filter((name) => (pins?.[name] ?? null) === null)
    .map((name) => (name === 'tokenBudget' ? 'token budget' : name))
}

/** Half for the pins and half for the inputs. `changed` counts the prompt and files whose hashes no longer match. */
export function seal({ pins, prompt, files = [] }: TaskPacket, changed: number): Measure {
  const missing = unset(pins, PINS)
  const pinned = 1 - missing.length / PINS.length
  const inputs = files.length + Number(prompt !== undefined)
  const ofPins = `${PINS.length - missing.length} of ${PINS.length} pins are set`
  if (changed > 0) {
    const reason = `${counted(changed, 'input no longer matches', 'inputs no longer match')} the recorded hash.`
    return { score: 0, reason, advice: 'Run "holdfast check", and restore the vault from a backup.' }
  }
  const hashed = [prompt !== undefined && 'the prompt', files.length > 0 && counted(files.length, 'file')]
  return {
    score: inputs > 0 ? 50 * pinned + 50 : 100 * pinned,
    reason:
      inputs > 0
        ? `${ofPins}, and ${hashed.filter(Boolean).join(' and ')} still ${inputs === 1 ? 'matches its hash' : 'match their hashes'}.`
        : `${ofPins}, and the vault holds no input to hash.`,
    advice: `Pin the ${LIST.format(missing)}.`,
  }
}

/** `hosted` is `null` where the pinned model's provider is not known. */
export function reproducibility({ pins }: TaskPacket, hosted: boolean | null): Measure {
  const missing = unset(pins, REPRODUCING_PINS)
  const drifts = Boolean(pins?.model) && missing.includes('revision') && hosted !== false
  return {
    score: 100 * (1 - missing.length / REPRODUCING_PINS.length),
    reason: sentences(
      missing.length > 0
        ? `Not pinned: ${missing.join(', ')}.`
        : 'Model, revision, seed and temperature are pinned.',
      drifts &&
        (hosted
          ? 'The model is hosted and has no public revision, so it can change under its name.'
          : 'A hosted model with no public revision can change under its name.'),
    ),
    advice: sentences(
      `Pin the ${LIST.format(missing)}.`,
      drifts && 'If need be, pin a model that has a revision.',
    ),
  }
}

export function budget({ pins, coding }: TaskPacket, traces: TraceRow[]): Measure {
  // A coding task's budget is for the whole conversation, whereas its pin is for one reply.
  const limit = coding ? coding.budgets.tokens : pins?.tokenBudget
  if (!limit) return unknown('It has no token budget.')
  const measured = traces.flatMap(({ status, inputTokens, outputTokens, cutOff }) => {
    if (status === 'error' || outputTokens === null || (coding && inputTokens === null)) return []
    return { tokens: outputTokens + (coding ? Number(inputTokens) : 0), cutOff }
  })
  if (measured.length === 0) return unknown('No trace records its tokens.')
  const used = mean(measured.map(({ tokens }) => tokens))
  // A run stops a model at the budget, so the mean alone could never show that the budget is too small.
  const cut = measured.filter(({ cutOff }) => cutOff).length
  return {
    score: 100 * Math.min(1, limit / used, 1 - cut / measured.length),
    reason: `The mean ${coding ? 'attempt' : 'completion'} takes ${showCount(Math.round(used))} of ${counted(limit, 'token')}${cut > 0 ? `, and ${cut} of ${measured.length} were cut off` : ''}.`,
    advice: 'Raise the token budget, or ask for a shorter answer.',
  }
}
