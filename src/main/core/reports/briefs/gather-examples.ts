import { tasksAmong } from '#core/benchmark/holdouts/exposures.ts'
import { describeSolved, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { readImage, type StoredImage } from '#core/benchmark/traces/images.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { readPatch, readTrace } from '#core/benchmark/traces/read.ts'
import { withoutMetadata } from '#core/lib/files/image-metadata.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import type { Example } from './evidence.ts'
import type { GatheredTrace } from './gather-traces.ts'
export interface GatheredExample {
  trace: GatheredTrace
  outside: Example
  picture?: StoredImage
}

const LINES_SHOWN = 32
const PROMPT_SHOWN = 400

/** The traces that the author picked, and why any is left out. An owner's edition may show the suite's own holdouts. */
export function gatherExamples(
  db: ReadDb,
  suite: string,
  picked: string[],
  traces: GatheredTrace[],
  isOwners: boolean,
): { examples: GatheredExample[]; warnings: string[] } {
  const examples: GatheredExample[] = []
  const warnings: string[] = []
  for (const traceId of new Set(picked)) {
    const trace = traces.find((each) => each.traceId === traceId)
    const obstacle = trace
      ? obstacleTo(db, suite, trace, isOwners)
      : 'It is not among the traces that this brief counts.'
    if (trace && !obstacle) examples.push(exampleOf(db, trace, examples.length + 1))
    else warnings.push(`The example ${traceId} is left out. ${obstacle}`)
  }
  return { examples, warnings }
}

function obstacleTo(
  db: ReadDb,
  suite: string,
  { task, traceId }: GatheredTrace,
  isOwners: boolean,
): string | null {
  if (task.outside.split === 'holdout' && !isOwners)
    return "Its task is a holdout, which only an owner's edition shows."
  const others = solvedByIn(db)(tasksAmong(db, [requireTrace(db, traceId).ref])).filter(
    (holdout) => !(isOwners && holdout.suite === suite),
  )
  return others.length > 0 ? describeSolved(task.id, others) : null
}

function exampleOf(db: ReadDb, trace: GatheredTrace, number: number): GatheredExample {
  const { packet, output, screenshots, imageList } = readTrace(db, trace.traceId)
  const patch = readPatch(db, trace.traceId)
  const last = [
    ...imageList.map(({ image }) => image),
    ...screenshots.slice(0, 1).map(({ after }) => after),
  ].findLast((image) => image?.kind === 'stored')
  const stored = last && readImage(db, last.blob)
  const name = stored && `example-${number}.${stored.mediaType.replace('image/', '')}`
  return {
    trace,
    outside: {
      digest: trace.outside.digest,
      title: trace.task.title,
      prompt: packet.prompt ? excerpt(packet.prompt, PROMPT_SHOWN) : null,
      patch: patch ? startOf(patch.replace(/^(diff --git|index [0-9a-f]+\.\.).*\n/gm, '')) : null,
      answer: output && !patch ? startOf(output) : null,
      picture: name ?? null,
    },
    picture:
      stored && name
        ? { ...stored, bytes: withoutMetadata(stored.bytes, stored.mediaType, name) }
        : undefined,
  }
}

function startOf(text: string): string {
  const lines = text.trimEnd().split(/\r?\n/)
  const rest = lines.length - LINES_SHOWN
  return [
    ...lines
      .slice(0, LINES_SHOWN)
      .map((line) => (line.length > 400 ? `${line.slice(0, 400).toWellFormed()}…` : line)),
    ...(rest > 0 ? [`… and ${counted(rest, 'more line')}`] : []),
  ].join('\n')
}
