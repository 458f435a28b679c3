import { mean } from '#core/lib/statistics/statistics.ts'
import { type RevisionComparison, STRONG_MODELS } from '#shared/model/audit.ts'
import { counted, sentences, showScore } from '#shared/text/display.ts'
import { type ModelScore, modelScores } from '../controls/ranking.ts'
import type { ControlTrace } from '../controls/rows.ts'
import { populationSigma } from './factors.ts'

/** The upper half of the suite's real models, and at least its best three. */
export function strongModels(ranking: ModelScore[]): string[] {
  return ranking.slice(0, Math.max(STRONG_MODELS, Math.ceil(ranking.length / 2))).map(({ model }) => model)
}

/** Only models with a score on both sides are compared, so that a change of models isn't taken for a change in the task. */
export function compareRevision(
  version: number,
  before: ControlTrace[],
  after: ControlTrace[],
  strong: string[],
): RevisionComparison {
  const was = modelScores(before)
  const now = modelScores(after)
  const scoreIn = (side: ModelScore[], model: string): number | null =>
    side.find((each) => each.model === model)?.score ?? null
  const models = [...new Set([...now, ...was].map(({ model }) => model))].map((model) => ({
    model,
    strong: strong.includes(model),
    before: scoreIn(was, model),
    after: scoreIn(now, model),
  }))
  const both = models.filter((each) => each.before !== null && each.after !== null)
  const rerun = models.filter((each) => each.strong && each.after !== null).length
  const change = (measure: (scores: number[]) => string): string =>
    (['before', 'after'] as const).map((side) => measure(both.map((each) => Number(each[side])))).join(' to ')
  const summary = sentences(
    both.length > 0 &&
      `Over ${counted(both.length, 'model')} with a score on both sides, the mean went from ${change((scores) => showScore(mean(scores)))}${both.length > 1 ? `, and their spread from ${change((scores) => showScore(100 * populationSigma(scores)))}` : ''}.`,
    rerun < STRONG_MODELS
      ? `A revision needs new scores from ${STRONG_MODELS} strong models, and this one has ${rerun || 'none'}.`
      : both.length === 0 && 'None of these models has a score from before the revision.',
  )
  return { version, models, complete: rerun >= STRONG_MODELS, summary }
}
