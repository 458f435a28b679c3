import type { StepDraft } from '#core/benchmark/traces/part.ts'
import { listOf, recordOf, sumKnown, textOf } from '#core/lib/documents/loose.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import type { ImportContext } from '../importer.ts'
import { readTrajectory, type Trajectory } from './trajectory.ts'

type Fields = Record<string, unknown>

const SUMS = [
  'latencyMs',
  'inputTokens',
  'outputTokens',
  'costUsd',
  'toolCalls',
] as const satisfies (keyof TraceFacts)[]

/** A task of several steps has a result and a trajectory for each. Any other trial is its own one stage. */
export function stagesOf(result: Fields): Fields[] {
  const steps = listOf(result.step_results).map(recordOf)
  return steps.length > 0 && !result.agent_result ? steps : [result]
}

export async function trajectoryOf(
  stages: Fields[],
  { place, warn }: ImportContext,
): Promise<Trajectory | null> {
  const [read, steps]: [Trajectory[], StepDraft[][]] = [[], []]
  for (const name of stages.map((stage) => textOf(stage.step_name))) {
    const file = place.near(`${name ? `steps/${name}/` : ''}agent/trajectory.json`)
    if (!file.exists) continue
    const own = await readTrajectory(recordOf(await file.json()), file, warn)
    read.push(own)
    steps.push(name ? [{ role: 'system', text: `The task's step ${name} begins.` }] : [], own.steps)
  }
  const [first] = read
  if (!first) return null
  const sums = SUMS.map((fact) => [fact, sumKnown(read.map(({ facts }) => facts[fact] ?? null))])
  return {
    model: first.model,
    steps: steps.flat(),
    output: read.at(-1)?.output ?? null,
    facts: { ...first.facts, ...Object.fromEntries(sums) },
  }
}
