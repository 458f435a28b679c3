import type { Thresholds } from '#shared/model/controls.ts'
import { modelScores, NOISE } from './ranking.ts'
import type { ControlTrace } from './rows.ts'

/** A task on which a close result has too few seeds. */
export interface Shortfall {
  model: string
  task: string
  /** Runs still to be made. It is 0 where enough were made and some await a score. */
  missing: number
  usedSeeds: number[]
}

export function closeModels(traces: ControlTrace[], thresholds: Thresholds): string[] {
  const { closePoints, recommendAt, pilotAt } = thresholds
  const ranking = modelScores(traces)
  return ranking
    .filter(({ score }, index) =>
      [ranking[index - 1]?.score, ranking[index + 1]?.score, recommendAt, pilotAt].some(
        (other) => other !== undefined && Math.abs(score - other) <= closePoints + NOISE,
      ),
    )
    .map(({ model }) => model)
}

/** `traces` are the counted ones. */
export function shortfalls(traces: ControlTrace[], thresholds: Thresholds): Shortfall[] {
  const byModel = Map.groupBy(traces, ({ model }) => model)
  return closeModels(traces, thresholds).flatMap((model) =>
    [...Map.groupBy(byModel.get(model) ?? [], ({ task }) => task)].flatMap(([task, trials]) => {
      const scored = seedsAmong(trials.filter(({ score }) => score !== null))
      if (scored === 0 || scored >= thresholds.seeds) return []
      const missing = Math.max(0, thresholds.seeds - seedsAmong(trials))
      return [{ model, task, missing, usedSeeds: trials.flatMap(({ runSeed }) => runSeed ?? []) }]
    }),
  )
}

/** A harness's epochs are repeats too. Traces that state neither could be copies, so they count once. */
function seedsAmong(trials: ControlTrace[]): number {
  return new Set(trials.map(({ runSeed, epoch }) => runSeed ?? `epoch ${epoch}`)).size
}
