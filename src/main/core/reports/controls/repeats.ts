import { known } from '#core/lib/statistics/statistics.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import { type ModelScore, NOISE } from './ranking.ts'
import type { ControlTrace } from './rows.ts'

/** A task on which a close result has too few seeds. */
export interface Shortfall {
  model: string
  task: string
  /** Runs still to be made. It is 0 where enough were made and some await a score. */
  missing: number
  usedSeeds: number[]
}

export function closeModels(ranking: ModelScore[], thresholds: Thresholds): string[] {
  const { closePoints, recommendAt, pilotAt } = thresholds
  return ranking
    .filter(({ score }, index) =>
      [ranking[index - 1]?.score, ranking[index + 1]?.score, recommendAt, pilotAt].some(
        (other) => other !== undefined && Math.abs(score - other) <= closePoints + NOISE,
      ),
    )
    .map(({ model }) => model)
}

/** In the order of the models. */
export function shortfallsOf(models: string[], all: Shortfall[]): Shortfall[] {
  const byModel = Map.groupBy(all, ({ model }) => model)
  return models.flatMap((model) => byModel.get(model) ?? [])
}

/** `trials` are one model's counted attempts at a task. */
export function shortfallIn(trials: ControlTrace[], seeds: number): Shortfall | undefined {
  const { model, task } = trials[0] ?? {}
  if (typeof model !== 'string' || task === undefined) return undefined
  const scored = seedsAmong(trials.filter(({ score }) => score !== null))
  if (scored === 0 || scored >= seeds) return undefined
  const missing = Math.max(0, seeds - seedsAmong(trials))
  return { model, task, missing, usedSeeds: known(trials, ({ runSeed }) => runSeed) }
}

/** A harness's epochs are repeats too. Traces that state neither could be copies, so they count once. */
function seedsAmong(trials: ControlTrace[]): number {
  return new Set(trials.map(({ runSeed, epoch }) => runSeed ?? `epoch ${epoch}`)).size
}
