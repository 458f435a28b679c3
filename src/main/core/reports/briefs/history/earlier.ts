import { mean } from '#core/lib/statistics/statistics.ts'
import { settled } from '#shared/text/display.ts'
import type { Evidence, EvidenceTrace } from '../evidence.ts'
import { figuresOf } from '../figures.ts'
import { VERDICT_CELLS } from '../results-table.ts'
import { ASPECTS, type Aspect, type Correction, type StatedResult, type TaskScore } from './schema.ts'

// What issuing takes from an earlier brief's evidence, and verifying takes again. Free of Node.

export function resultIn({ model, status, score, passed }: StatedResult): StatedResult {
  return { model, status, score, passed }
}

/** By model, and then by task. `traces` are as they count. */
export function taskScores(traces: EvidenceTrace[]): Map<string | null, Map<string, TaskScore>> {
  const scored = traces.filter(({ score }) => score !== null)
  const scoreOf = (trials: EvidenceTrace[]): TaskScore => [
    settled(mean(trials.map(({ score }) => score as number))),
    trials.length,
  ]
  return new Map(
    [...Map.groupBy(scored, ({ model }) => model)].map(([model, own]) => [
      model,
      new Map([...Map.groupBy(own, ({ task }) => task)].map(([task, trials]) => [task, scoreOf(trials)])),
    ]),
  )
}

export function versionsIn({ traces }: Evidence, model: string): string[] {
  return [...new Set(traces.flatMap((each) => (each.model === model && each.modelVersion) || []))].sort()
}

/** What a correction repeats of the brief that it supersedes. */
export function supersededFigures(earlier: Evidence): Pick<Correction, 'status' | 'models'> {
  const { models, status } = figuresOf(earlier)
  return {
    status,
    models: models.map((each) => ({
      model: each.model,
      score: each.score === null ? null : settled(each.score),
      passRate: each.passRate === null ? null : settled(each.passRate),
      rank: each.rank,
      verdict: VERDICT_CELLS[each.verdict],
    })),
  }
}

export function aspectsChanged(earlier: Evidence, later: Evidence): Aspect[] {
  return ASPECTS.filter((aspect) => !isSame(READ[aspect](earlier), READ[aspect](later)))
}

const READ: Record<Aspect, (evidence: Evidence) => unknown[]> = {
  words: ({ prose }) => Object.entries(prose),
  rubric: ({ rubric }) => rubric,
  thresholds: ({ thresholds }) => Object.entries(thresholds),
  tasks: ({ tasks }) => tasks.map(({ task: _, ...labels }) => labels),
  seals: ({ seals }) => seals,
  caveats: ({ caveats }) => caveats,
  reviews: ({ traces, findings = [] }) => [
    ...traces.flatMap(({ grades = [], shown }) => [...grades, ...(shown?.notes ?? [])]),
    ...findings.filter(({ confirmed, dismissed, added }) => confirmed + dismissed + added > 0),
  ],
  costs: ({ traces }) => traces.map(({ model, costUsd, latencyMs }) => [model, costUsd, latencyMs]),
}

/** Whether each of `some` is among `all`, as often as it occurs, in any order. */
export function isAmong(some: unknown[], all: unknown[]): boolean {
  const held = Map.groupBy(all, (each) => JSON.stringify(each))
  return some.every((each) => held.get(JSON.stringify(each))?.pop() !== undefined)
}

export function isSame(a: unknown[], b: unknown[]): boolean {
  return a.length === b.length && isAmong(a, b)
}
