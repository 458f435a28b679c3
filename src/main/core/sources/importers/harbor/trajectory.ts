import type { StepDraft } from '#core/benchmark/traces/part.ts'
import {
  asText,
  dig,
  isoTimeOf,
  listOf,
  millisecondsBetween,
  recordOf,
  sumKnown,
  textOf,
} from '#core/lib/documents/loose.ts'
import { amountOf, countOf } from '#core/lib/documents/quoted.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import type { Json } from '#shared/model/json.ts'
import type { TraceFacts } from '#shared/model/trace.ts'
import { counted, excerpt, showCount } from '#shared/text/display.ts'
import { countToolCalls, withToolNames } from '../chat.ts'
import type { ImportPath } from '../file-set.ts'

type Fields = Record<string, unknown>
type Warn = (message: string) => void

/** A run in ATIF, with its continuations, sub-agents and images. */
export interface Trajectory {
  steps: StepDraft[]
  output: string | null
  model: string | null
  facts: Partial<TraceFacts>
}

interface Reading {
  steps: StepDraft[]
  /** The model calls, each once. */
  metrics: Fields[]
  /** Files and embedded trajectories, so that none is read twice or in a circle. */
  visited: Set<unknown>
  warn: Warn
}

const ROLES = new Map<unknown, StepDraft['role']>([
  ['system', 'system'],
  ['user', 'user'],
  ['agent', 'assistant'],
])

export async function readTrajectory(root: Fields, place: ImportPath, warn: Warn): Promise<Trajectory> {
  const reading: Reading = { steps: [], metrics: [], visited: new Set([place.path]), warn }
  const files = await readRun(root, place, reading)
  const own = files.flatMap((file) => listOf(file.steps).map(recordOf))
  // The totals of a continuation include those of the files before it.
  const totals = recordOf(files.at(-1)?.final_metrics)
  const sum = (name: string, read: typeof countOf): number | null =>
    sumKnown(reading.metrics.map((each) => read(each[name]))) ?? read(totals[`total_${name}`])
  const inputTokens = sum('prompt_tokens', countOf)
  const stated = countOf(totals.total_prompt_tokens)
  if (stated !== null && stated !== inputTokens)
    warn(
      `Its totals give ${counted(stated, 'input token')}, but its steps add up to ${showCount(inputTokens)}. The steps count.`,
    )
  const isPartlyPriced = reading.metrics.some(
    (each) => countOf(each.prompt_tokens) && amountOf(each.cost_usd) === null,
  )
  const models = [...new Set(own.flatMap((step) => textOf(step.model_name) ?? []))]
  if (models.length > 1)
    warn(
      `Some trajectories use several models, such as ${models.join(' and ')}. Each is ranked under its agent's own, or else its first.`,
    )
  const times = own.flatMap((step) => isoTimeOf(step.timestamp) ?? [])
  const last = own.findLast((step) => step.source === 'agent')
  return {
    steps: withToolNames(reading.steps),
    output: last ? (await contentOf(last.message, null, warn)).text : null,
    model: textOf(dig(root.agent, 'model_name')) ?? models[0] ?? null,
    facts: {
      source:
        [textOf(dig(root.agent, 'name')), textOf(dig(root.agent, 'version'))].filter(Boolean).join(' ') ||
        null,
      createdAt: times[0],
      latencyMs: times.length > 1 ? millisecondsBetween(times[0], times.at(-1)) : null,
      inputTokens,
      outputTokens: sum('completion_tokens', countOf),
      costUsd: isPartlyPriced ? amountOf(totals.total_cost_usd) : sum('cost_usd', amountOf),
      toolCalls: countToolCalls(reading.steps),
    },
  }
}

/** Returns the trajectory and those that continue it. */
async function readRun(first: Fields, start: ImportPath, reading: Reading): Promise<Fields[]> {
  const files: Fields[] = []
  const said = new Set<string>()
  for (let next: [Fields, ImportPath] | null = [first, start]; next; ) {
    const [file, place]: [Fields, ImportPath] = next
    if (!Array.isArray(file.steps))
      throw new BadInput('It has no list of steps.', place === start ? undefined : place.path)
    files.push(file)
    for (const [index, step] of file.steps.map(recordOf).entries()) {
      const key = JSON.stringify([step.source, step.message])
      if (step.is_copied_context && said.has(key)) continue
      said.add(key)
      await readStep(step, index, file, place, reading)
    }
    // One that no step names would otherwise be lost. `readSubagent` passes over the rest.
    for (const embedded of listOf(file.subagent_trajectories).map(recordOf))
      if (textOf(embedded.trajectory_id))
        await readSubagent({ trajectory_id: embedded.trajectory_id }, file, place, reading)
    next = await follow(textOf(file.continued_trajectory_ref), place, reading)
  }
  return files
}

async function readStep(
  step: Fields,
  index: number,
  file: Fields,
  place: ImportPath,
  reading: Reading,
): Promise<void> {
  const role = ROLES.get(step.source)
  if (!role) throw new BadInput(`Step ${index + 1} has no source of system, user or agent.`)
  const toolCalls = listOf(step.tool_calls).map((call) => ({
    id: textOf(dig(call, 'tool_call_id')),
    name: textOf(dig(call, 'function_name')) ?? 'unnamed tool',
    input: (dig(call, 'arguments') ?? null) as Json,
  }))
  reading.steps.push({
    role,
    reasoning: textOf(step.reasoning_content) ?? undefined,
    toolCalls: toolCalls.length > 0 ? toolCalls : undefined,
    ...(await contentOf(step.message, place, reading.warn)),
  })
  if (!step.is_copied_context) reading.metrics.push(recordOf(step.metrics))
  for (const result of listOf(dig(step.observation, 'results')).map(recordOf)) {
    for (const reference of listOf(result.subagent_trajectory_ref))
      await readSubagent(recordOf(reference), file, place, reading)
    if ((result.content ?? null) === null) continue
    const toolCallId = textOf(result.source_call_id) ?? undefined
    const tool = toolCallId ? undefined : 'environment'
    reading.steps.push({
      role: 'tool',
      tool,
      toolCallId,
      ...(await contentOf(result.content, place, reading.warn)),
    })
  }
}

async function readSubagent(
  reference: Fields,
  file: Fields,
  place: ImportPath,
  reading: Reading,
): Promise<void> {
  const id = textOf(reference.trajectory_id)
  const path = textOf(reference.trajectory_path)
  const embedded = listOf(file.subagent_trajectories).find(
    (each) => id !== null && dig(each, 'trajectory_id') === id,
  )
  if (embedded && reading.visited.has(embedded)) return
  reading.visited.add(embedded)
  const found = embedded ? ([recordOf(embedded), place] as const) : await follow(path, place, reading)
  const name = textOf(dig(found?.[0].agent, 'name')) ?? path ?? id ?? 'without a name'
  const say = (text: string): void =>
    void reading.steps.push({ role: 'system', text: `The sub-agent ${name} ${text}.` })
  if (!found) return say('worked here, but its trajectory was not imported')
  say('begins')
  await readRun(found[0], found[1], reading)
  say('ends')
}

async function follow(
  reference: string | null,
  from: ImportPath,
  reading: Reading,
): Promise<[Fields, ImportPath] | null> {
  const place = reference === null ? null : reach(reference, from, reading.warn)
  if (!place || reading.visited.has(place.path)) return null
  reading.visited.add(place.path)
  return [recordOf(await place.json()), place]
}

function reach(reference: string, from: ImportPath, warn: Warn): ImportPath | null {
  const place = from.near(reference)
  if (!place.exists)
    warn(`It refers to ${excerpt(reference, 100)}, which is not among the imported files and was not read.`)
  return place.exists ? place : null
}

/** Without a place, images are left alone. */
async function contentOf(
  content: unknown,
  place: ImportPath | null,
  warn: Warn,
): Promise<Pick<StepDraft, 'text' | 'images'>> {
  if (!Array.isArray(content)) return { text: asText(content) }
  const [texts, images]: [string[], string[]] = [[], []]
  for (const { type, text, source } of content.map(recordOf)) {
    const path = textOf(dig(source, 'path')) ?? 'no source given'
    if (type !== 'image')
      texts.push(typeof text === 'string' ? text : `[${asText(type)} content, not imported]`)
    else if (place) {
      const file = /^(data|https?):/.test(path) ? null : reach(path, place, warn)
      images.push(file ? `data:;base64,${(await file.read()).toString('base64')}` : path)
    }
  }
  return { text: texts.join('\n'), images }
}
