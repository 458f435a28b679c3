import type { Progress } from '#shared/api/events.ts'
import type { PlacedStep } from '#shared/api/traces.ts'
import { finderOf } from '#shared/model/find-text.ts'
import { textsOf, withoutTerminalCodes } from '#shared/model/step-text.ts'
import { changedFiles } from '../../../editor/patch-files.ts'
import type { Target } from '../pane/pane.ts'
import type { EvidenceSource, ViewedTrace } from '../pane/source.ts'

// These read a trace a batch at a time and keep none of it, so its length doesn't matter.
const BATCH = 1000
export const MOST_MATCHES = 10_000

async function candidates(
  source: EvidenceSource,
  first: number,
  count: number,
  text?: string,
): Promise<PlacedStep[]> {
  if (source.sift) return source.sift(first, count, text)
  return (await source.steps(first, count)).items.map((step, offset) => [first + offset, step])
}

/** The nearest failed step, from `from` itself onwards or backwards. */
export async function nearestFailure(
  source: EvidenceSource,
  stepCount: number,
  from: number,
  direction: 1 | -1,
  signal: AbortSignal,
): Promise<number | null> {
  const isFailure = ([, step]: PlacedStep): boolean => step.failure !== undefined
  for (let at = from; at >= 0 && at < stepCount && !signal.aborted; at += direction * BATCH) {
    const first = direction > 0 ? at : Math.max(0, at - BATCH + 1)
    const steps = await candidates(source, first, direction > 0 ? BATCH : at - first + 1)
    const found = direction > 0 ? steps.find(isFailure) : steps.findLast(isFailure)
    if (found) return found[0]
  }
  return null
}

export interface Found extends Omit<Progress, 'label'> {
  matches: Target[]
}

/** Every match in the answer, the steps and the patch, in that order. It yields all so far after each batch. */
export async function* findAll(
  source: EvidenceSource,
  trace: Pick<ViewedTrace, 'output' | 'stepCount' | 'hasPatch'>,
  query: string,
): AsyncGenerator<Found> {
  const matches: Target[] = []
  const find = finderOf(query)
  const total = trace.stepCount + 1
  const look = (step: number | null, part: string, text: string): void => {
    for (const span of find(text, MOST_MATCHES - matches.length))
      matches.push({ kind: 'span', step, part, ...span, quote: text.slice(span.start, span.end) })
  }
  look(null, 'text', withoutTerminalCodes(trace.output ?? ''))
  for (let first = 0; first < trace.stepCount && matches.length < MOST_MATCHES; first += BATCH) {
    for (const [position, step] of await candidates(source, first, BATCH, query))
      for (const { part, text } of textsOf(step)) look(position, part, text)
    yield { matches: [...matches], done: Math.min(first + BATCH, trace.stepCount), total }
  }
  const files = trace.hasPatch ? changedFiles((await source.patch()) ?? '') : []
  for (const [file, { path, from, lines }] of files.entries()) {
    // The file's heading stands before its first line.
    for (const [at, text] of [`${from ?? ''}\0${path}`, ...lines.map((line) => line.text)].entries()) {
      if (matches.length < MOST_MATCHES && find(text, 1).length > 0)
        matches.push({ kind: 'patch-line', file, index: at - 1 })
    }
  }
  yield { matches, done: total, total }
}
