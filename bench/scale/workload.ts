import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { randomFrom, sizeFrom, textOf } from './text.ts'
import { writeZip } from './write-zip.ts'

type Random = () => number
type Message = { role: string; content: string }

export const MODELS = Array.from({ length: 10 }, (_, index) => `vendor-${index % 4}/model-${index}`)
export const EPOCHS = 5
/** Stands in the answers of five traces, whatever the size. */
export const NEEDLE = 'quokka_overflow'

// The quantiles of 20 real mini-swe-agent trajectories: their steps, and the characters of each side's messages.
const SHARES = [0, 0.25, 0.5, 0.75, 0.9, 0.99, 1]
const quantiles = (...sizes: number[]): [number, number][] =>
  sizes.map((size, index) => [SHARES[index] as number, size])
const STEPS = quantiles(38, 54, 74, 94, 116, 145, 148)
const OBSERVATION = quantiles(49, 75, 323, 1054, 4848, 11_025, 12_602)
const ACTION = quantiles(61, 132, 261, 932, 2328, 7074, 33_666)

export function transcript(random: Random, steps = sizeFrom(random, STEPS)): Message[] {
  return Array.from({ length: steps }, (_, index) =>
    index % 2 === 0
      ? { role: 'user', content: textOf(random, sizeFrom(random, OBSERVATION)) }
      : { role: 'assistant', content: textOf(random, sizeFrom(random, ACTION)) },
  )
}

export function promptOf(task: number): string {
  return textOf(randomFrom(task), 150)
}

/** As in Inspect's own logs, a question takes 8 kB, most of it events. One task in fifty is an agent's. */
function sample(random: Random, model: number, index: number, tasks: number): object {
  const [task, epoch] = [index % tasks, 1 + Math.floor(index / tasks)]
  const answer = `${textOf(random, 60 + random() * 300)}${model < 5 && index === 7 ? ` ${NEEDLE}` : ''}`
  const messages = [
    { role: 'system', content: textOf(randomFrom(0), 120) },
    { role: 'user', content: promptOf(task) },
    ...(task % 50 === 10 ? transcript(random).slice(1) : []),
    { role: 'assistant', content: answer },
  ]
  const usage = {
    input_tokens: 60 + (task % 90),
    output_tokens: answer.length >> 2,
    total_cost: random() / 90,
  }
  const output = { model: `model-${model}-0601`, completion: answer, usage }
  const timestamp = new Date(Date.UTC(2026, 5, 1) + index * 1000).toISOString()
  const event = (name: string, rest: object): object => ({
    ...{ uuid: Math.floor(random() * 2 ** 52).toString(36), span_id: `span-${index}`, timestamp },
    ...{ working_start: random(), event: name, ...rest },
  })
  const spans = ['init', 'solvers', 'system_message', 'generate', 'scorers', 'match'].flatMap((name) => [
    event('span_begin', { id: name, type: name, name }),
    event('span_end', { id: name }),
  ])
  const input = messages.slice(0, 2)
  return {
    ...{ id: task, epoch, input: promptOf(task), target: 'yes', messages, output, started_at: timestamp },
    ...(random() < 0.02
      ? { error: { message: 'The provider answered 529.' } }
      : {
          scores: { match: { value: random() < 0.4 + model / 25 ? 'C' : 'I', answer: answer.slice(0, 20) } },
        }),
    metadata: { category: `category-${task % 6}`, difficulty: ['easy', 'medium', 'hard'][task % 3] },
    events: [
      event('sample_init', { sample: { input: promptOf(task) }, state: { messages: input } }),
      event('model', { model: MODELS[model], input, output, call: { request: input, response: output } }),
      event('state', { changes: [{ op: 'add', path: '/output', value: output }, ...input] }),
      event('logger', { message: textOf(random, 1200) }),
      ...spans,
    ],
    model_usage: { [MODELS[model] as string]: usage },
    working_time: Math.round(500 + random() * 9000) / 1000,
  }
}

function header(model: number): object {
  const evaluation = { task: 'bench', task_id: `run-${model}`, model: MODELS[model] }
  return { version: 2, status: 'success', eval: { ...evaluation, packages: { inspect_ai: '0.3.200' } } }
}

function* samples(model: number, count: number): Generator<string> {
  const random = randomFrom(1000 + model)
  for (let index = 0; index < count; index++)
    yield JSON.stringify(sample(random, model, index, Math.ceil(count / EPOCHS)))
}

export function writeLines(file: string, ...parts: Iterable<string>[]): string {
  const descriptor = openSync(file, 'w')
  for (const part of parts) for (const line of part) writeSync(descriptor, `${line}\n`)
  closeSync(descriptor)
  return file
}

/** A sample on each line, so that the bare loop needs no scanner. */
export function writeJsonLog(file: string, count: number, model = 0): string {
  const opening = `${JSON.stringify(header(model)).slice(0, -1)},"samples":[`
  const lines = samples(model, count).map((line, index) => (index < count - 1 ? `${line},` : line))
  return writeLines(file, [opening], lines, [']}'])
}

export function writeEvalLog(file: string, count: number): string {
  const tasks = Math.ceil(count / EPOCHS)
  function* members(): Generator<[string, string]> {
    yield* samples(0, count).map((line, index): [string, string] => [
      `samples/${index % tasks}_epoch_${1 + Math.floor(index / tasks)}.json`,
      line,
    ])
    yield ['header.json', JSON.stringify(header(0))]
  }
  writeZip(file, members())
  return file
}

/** One Inspect log for each of ten models, with five epochs of each task. */
export function writeLogs(folder: string, traces: number): string[] {
  mkdirSync(folder, { recursive: true })
  return MODELS.map((_, model) =>
    writeJsonLog(join(folder, `model-${model}.json`), Math.ceil(traces / MODELS.length), model),
  )
}

function* rows(traces: number, body: (random: Random, task: number) => object): Generator<string> {
  const random = randomFrom(7)
  const tasks = Math.ceil(traces / MODELS.length / EPOCHS)
  for (let index = 0; index < traces; index++) {
    const [task, round] = [index % tasks, Math.floor(index / tasks)]
    yield JSON.stringify({
      ...{ task: `task-${task}`, model: MODELS[Math.floor(round / EPOCHS)], runSeed: round % EPOCHS },
      ...{
        score: Math.round(random() * 100),
        latencyMs: Math.round(random() * 9000),
        costUsd: random() / 90,
      },
      ...body(random, task),
    })
  }
}

/** A results table of agents' transcripts, all of whose bytes are kept. */
export function writeTranscripts(file: string, traces: number): string {
  const body = (random: Random, task: number): object => ({
    prompt: promptOf(task),
    messages: transcript(random),
  })
  return writeLines(file, rows(traces, body))
}

/** A results table of one question and one short answer each. */
export function writeSmallRows(file: string, traces: number): string {
  const body = (random: Random, task: number): object => ({
    prompt: promptOf(task),
    output: `${textOf(random, 60 + random() * 300)}${task === 7 && random() < 0.1 ? ` ${NEEDLE}` : ''}`,
  })
  return writeLines(file, rows(traces, body))
}
