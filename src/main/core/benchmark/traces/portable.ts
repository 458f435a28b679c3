import { z } from 'zod'
import { text } from '#shared/api/method.ts'
import { ENDINGS, STATUSES } from '#shared/model/trace.ts'

// A trace as packs and exports carry it. Both outlive releases: add only optional fields, or start a new format.

const prose = text.optional()
const name = text.nullable()
const figure = z.number().nullable()
const count = z.number().int().nonnegative()

export const portableFacts = z
  .object({
    model: name,
    provider: name,
    modelVersion: name,
    settings: name,
    statusDetail: name,
    createdAt: name,
    latencyMs: figure,
    costUsd: figure,
    inputTokens: figure,
    outputTokens: figure,
    runSeed: figure,
    epoch: figure,
    toolCalls: figure,
    actions: figure,
    modelNamedBy: z.enum(['file', 'user', 'folder']).nullable(),
    status: z.enum(STATUSES),
    endedBy: z.enum(ENDINGS).nullable(),
  })
  .partial()

/** A data URI, or the words that stood for an image that was never stored. */
const image = z.string()

const step = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  text,
  reasoning: prose,
  tool: prose,
  toolCallId: prose,
  failure: prose,
  toolCalls: z.array(z.object({ id: name, name: text, input: z.json() })).optional(),
  images: z.array(image).optional(),
})

const ledger = z.object({
  rows: z.array(
    z.looseObject({
      check: text,
      description: prose,
      component: name,
      weight: z.number(),
      earned: figure,
      decidedBy: z.enum(['rule', 'judge', 'reviewer', 'import']),
      evidence: text,
    }),
  ),
  verdict: z.boolean().optional(),
  passMark: z.number().optional(),
})

const phaseResult = z.looseObject({
  phase: text,
  passed: count,
  tests: count,
  violations: z.array(z.looseObject({ phase: text, scope: text, failed: count, tests: count })),
})

const playback = z.looseObject({
  changes: z.array(z.object({ step: count, patch: text })),
  attempts: z.array(z.looseObject({ step: count, results: z.array(phaseResult), diff: text })).optional(),
})

const grading = z.looseObject({
  against: text,
  log: text,
  dropped: z.array(text),
  droppedBecause: z.array(text).optional(),
  tampering: z.array(z.object({ path: name, quote: text, cause: text })).optional(),
  obstacle: name,
  results: z.array(z.looseObject({ name: text, passed: z.boolean() })),
})

export const portableContent = z.object({
  facts: portableFacts,
  output: name,
  patch: name,
  steps: z.array(step),
  screenshots: z
    .array(z.object({ name: text, before: image.nullable(), after: image.nullable() }))
    .optional(),
  playback: playback.optional(),
  ledger: ledger.optional(),
  tests: z.array(z.object({ name: text, passed: z.array(text), failed: z.array(text) })).optional(),
  grading: grading.optional(),
})
