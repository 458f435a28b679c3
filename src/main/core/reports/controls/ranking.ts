import { mean } from '#core/lib/statistics/statistics.ts'
import { settled } from '#shared/text/display.ts'
import type { ControlTrace } from './rows.ts'

type Scored = Pick<ControlTrace, 'task' | 'model' | 'score'>

export interface ModelScore {
  model: string
  score: number
}

/** Means of means are a hair off in floating point, and a result on a threshold must count as on it. */
export const NOISE = 1e-9

/** Best first, by the mean over tasks of the mean over a task's scored traces. */
export function modelScores(traces: Scored[]): ModelScore[] {
  const byModel = new Map<string, Map<string, number[]>>()
  for (const { model, task, score } of traces) {
    if (model === null || score === null) continue
    const byTask = byModel.get(model) ?? new Map<string, number[]>()
    if (byTask.size === 0) byModel.set(model, byTask)
    if (!byTask.get(task)?.push(score)) byTask.set(task, [score])
  }
  return [...byModel]
    .map(([model, byTask]) => ({ model, score: mean([...byTask.values()].map(mean)) }))
    .sort((a, b) => settled(b.score) - settled(a.score) || (a.model < b.model ? -1 : 1))
}

/** The traces to judge a task by: real ones if there are any, and of those the ones since its last revision, if any. */
export function tellingTraces<Trace extends Pick<ControlTrace, 'score' | 'synthetic' | 'earlier'>>(
  traces: Trace[],
): Trace[] {
  const without = (among: Trace[], flag: 'synthetic' | 'earlier'): Trace[] =>
    among.some((trace) => !trace[flag] && trace.score !== null) ? among.filter((each) => !each[flag]) : among
  return without(without(traces, 'synthetic'), 'earlier')
}

/** The better half of the models that tried the task, by their rank on the suite, if all of them reach the ceiling on it. */
export function atCeiling(traces: Scored[], ranking: ModelScore[], ceiling: number): ModelScore[] | null {
  const place = ({ model }: ModelScore): number => {
    const index = ranking.findIndex((each) => each.model === model)
    return index < 0 ? ranking.length : index
  }
  const tried = modelScores(traces).sort((a, b) => place(a) - place(b))
  const upper = tried.slice(0, Math.floor(tried.length / 2) + 1)
  return upper.length > 1 && upper.every(({ score }) => score >= ceiling - NOISE) ? upper : null
}
