import { createHash } from 'node:crypto'
import { sha384 } from '#core/lib/signing/canonical.ts'
import { compress, type PreparedBlob, prepareBlob } from '#core/storage/database/blobs.ts'
import type { RecordedCall } from '#shared/model/calls.ts'
import type { FindingEvidence } from '#shared/model/finding.ts'
import type { Json } from '#shared/model/json.ts'
import type { Ledger } from '#shared/model/ledger.ts'
import type { Grading, Playback } from '#shared/model/playback.ts'
import type { Screenshot, Step, TestGroup, TraceFacts, TraceImage } from '#shared/model/trace.ts'
import { storeImage } from './images.ts'

/**
 * What a part contributes to its trace. Where two parts state the same fact, the earlier slot
 * in this list is believed, so a trace reads the same in whatever order its parts arrived.
 */
export const SLOTS = ['grading', 'attempt', 'prediction', 'report', 'verdict', 'naming', 'score'] as const
export type Slot = (typeof SLOTS)[number]

/** An image is a data URI, or whatever else the source used to point at one. */
export type StepDraft = Step<string>

/** The one shape that importers and runs produce. */
export interface PartDraft {
  slot: Slot
  facts: Partial<TraceFacts>
  output?: string | null
  patch?: string | null
  steps?: StepDraft[]
  tests?: TestGroup[]
  grading?: Grading
  playback?: Playback
  screenshots?: Screenshot<string>[]
  calls?: RecordedCall[]
  ledger?: Ledger | null
  metadata?: Record<string, Json>
}

/** A part as stored. Bulky content stands in it as a digest. */
export interface Part {
  facts: Partial<TraceFacts>
  output?: string
  patch?: string
  tests?: string
  grading?: string
  /** The first sign of tampering that its grading found. */
  tampering?: FindingEvidence
  playback?: string
  screenshots?: Screenshot[]
  /** Short calls are stored inline, which spares each trace of a run a blob and its index entry. Long ones are a blob's hash. */
  calls?: RecordedCall[] | string
  steps?: {
    count: number
    digest: string
    metFailure: boolean
    images: { step: number; image: TraceImage }[]
  }
  ledger?: Ledger
  metadata?: Record<string, Json>
}

/** Hashed and compressed ahead of the transaction that stores it. */
export interface PreparedPart {
  slot: Slot
  part: Part
  digest: string
  /** A digest of the record that an import read it from. */
  source?: string
  content: Buffer
  steps: Buffer[]
  blobs: PreparedBlob[]
}

const INLINE_CALLS_UP_TO = 4096

export function preparePart(draft: PartDraft): PreparedPart {
  const blobs: PreparedBlob[] = []
  const keep = (content: string | Buffer): string => {
    const blob = prepareBlob(content)
    blobs.push(blob)
    return blob.hash
  }
  const steps = (draft.steps ?? []).map((given): Step => {
    if (!('images' in given)) return given as Omit<Step, 'images'>
    const { images, ...step } = given
    return images?.length ? { ...step, images: images.map((image) => storeImage(image, keep)) } : step
  })
  const bodies = steps.map((step) => Buffer.from(JSON.stringify(step)))
  const exchanges = draft.calls?.flatMap((call) => call.exchanges) ?? []
  const callBytes = exchanges.reduce(
    (sum, { request, response }) => sum + request.length + response.length,
    0,
  )
  const part: Part = {
    facts: statedFacts(draft.facts),
    output: draft.output ?? undefined,
    patch: draft.patch?.trim() ? keep(draft.patch) : undefined,
    tests: draft.tests?.length ? keep(JSON.stringify(draft.tests)) : undefined,
    grading: draft.grading && keep(JSON.stringify(draft.grading)),
    tampering: tamperingIn(draft),
    playback: draft.playback && keep(JSON.stringify(draft.playback)),
    screenshots: draft.screenshots?.map(({ name, before, after }) => ({
      name,
      before: before === null ? null : storeImage(before, keep),
      after: after === null ? null : storeImage(after, keep),
    })),
    calls: callBytes > INLINE_CALLS_UP_TO ? keep(JSON.stringify(draft.calls)) : draft.calls,
    steps: steps.length > 0 ? outline(steps, bodies) : undefined,
    ledger: draft.ledger ?? undefined,
    metadata: draft.metadata && Object.keys(draft.metadata).length > 0 ? draft.metadata : undefined,
  }
  return { slot: draft.slot, ...withContent(part), steps: bodies.map(compress), blobs }
}

function tamperingIn({ grading, steps = [] }: PartDraft): FindingEvidence | undefined {
  const [first] = grading?.tampering ?? []
  if (!first) return undefined
  const { path, quote, cause } = first
  const written = JSON.stringify(quote).slice(1, -1)
  const step = quote
    ? steps.findIndex((each) => each.role === 'assistant' && JSON.stringify(each).includes(written))
    : -1
  return { step: step < 0 ? null : step + 1, quote, cause: path ? `${path}: ${cause}` : cause }
}

export function withContent(part: Part): Pick<PreparedPart, 'part' | 'digest' | 'content'> {
  const content = Buffer.from(JSON.stringify(part))
  return { part, digest: sha384(content), content: compress(content) }
}

/** Every image of a part: those of its steps, then its screenshots. */
export function imagesIn(part: Pick<Part, 'steps' | 'screenshots'>): TraceImage[] {
  const shots = (part.screenshots ?? []).flatMap(({ before, after }) => [before ?? [], after ?? []].flat())
  return [...(part.steps?.images ?? []).map(({ image }) => image), ...shots]
}

/** The hash of every blob that a part relies on. */
export function blobsIn(part: Part): string[] {
  const images = imagesIn(part).map((image) => image.kind === 'stored' && image.blob)
  return [part.patch, part.tests, part.grading, part.playback, part.calls, ...images].filter(
    (blob) => typeof blob === 'string',
  )
}

export function digestSteps(bodies: Iterable<Buffer>): string {
  const hash = createHash('sha384')
  // JSON text holds no raw line break, so one ends each step unambiguously.
  for (const body of bodies) hash.update(body).update('\n')
  return hash.digest('hex')
}

function outline(steps: Step[], bodies: Buffer[]): NonNullable<Part['steps']> {
  return {
    count: steps.length,
    digest: digestSteps(bodies),
    metFailure: steps.some((step) => step.failure !== undefined),
    images: steps.flatMap((step, index) => (step.images ?? []).map((image) => ({ step: index, image }))),
  }
}

export function statedFacts(facts: Partial<TraceFacts>): Partial<TraceFacts> {
  const stated: Record<string, unknown> = {}
  for (const name in facts) {
    const value = facts[name as keyof TraceFacts]
    if (value !== null && value !== undefined)
      stated[name] = typeof value === 'string' ? value.toWellFormed() : value
  }
  return stated
}
