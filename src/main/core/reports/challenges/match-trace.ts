import { z } from 'zod'
import { fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import { sha256, sha384 } from '#core/lib/signing/canonical.ts'
import type { DisclosedTrace } from '#shared/api/briefs.ts'
import type { Grading } from '#shared/model/playback.ts'
import { settled } from '#shared/text/display.ts'
import type { Evidence, EvidenceTrace } from '../briefs/evidence.ts'
import type { AnsweredTrace, ChallengeAnswer } from './format.ts'

const names = z.array(z.string())
const readable = z.object({
  output: z.string().nullable(),
  log: z.string().nullable(),
  tests: z.array(z.object({ name: z.string(), passed: names, failed: names })),
  ledger: z.array(
    z.looseObject({
      check: z.string(),
      description: z.string().optional(),
      evidence: z.string(),
      weight: z.number(),
      earned: z.number().nullable(),
    }),
  ),
})

/**
 * Follows the hashes from the brief's digest down to the patch, log and ledger. Returns a sentence if something does
 * not match.
 */
export function matchTrace(
  { digest, salt, parts }: AnsweredTrace,
  bodies: ChallengeAnswer['bodies'],
  stated: EvidenceTrace,
  { format, candidates }: Evidence,
): DisclosedTrace | string {
  if (sha256([salt, ...parts.map((part) => part.digest)].join(' ')) !== digest)
    return "is not the one that the brief's digest stands for"
  if (parts.some((part) => part.content !== undefined && sha384(part.content) !== part.digest))
    return 'has a part that was changed'
  if (
    parts.some(
      (part) => part.content === undefined && part === parts.findLast(({ slot }) => slot === part.slot),
    )
  )
    return 'lacks a part that counts'
  try {
    const read = parts.flatMap(({ slot, content }): SlottedPart[] =>
      content ? [{ slot, part: JSON.parse(content) }] : [],
    )
    const trace = readParts(digest, read, bodies, format < 4)
    if (typeof trace === 'string') return trace
    readable.parse(trace)
    const figure = (value: unknown): unknown => (typeof value === 'number' ? settled(value) : value)
    const named = {
      ...stated,
      model: candidates.find(({ model }) => model === stated.model)?.name ?? stated.model,
    }
    const field = (['model', 'status', 'score', 'passed'] as const).find(
      (name) => figure(trace[name]) !== figure(named[name]),
    )
    return field ? `gives "${field}" as ${trace[field]}, but the brief has ${named[field]}` : trace
  } catch {
    return "has a part that can't be read"
  }
}

function readParts(
  digest: string,
  parts: SlottedPart[],
  bodies: ChallengeAnswer['bodies'],
  asStated: boolean,
): DisclosedTrace | string {
  const { facts, score, passed, holder, scoredBy } = fold(parts, { asStated })
  const texts: Partial<Record<'patch' | 'tests' | 'grading', string>> = {}
  for (const [piece, noun] of [
    ['patch', 'patch'],
    ['tests', 'list of tests'],
    ['grading', 'test log'],
  ] as const) {
    const hash = holder(piece)?.part[piece]
    if (hash && sha256(bodies[hash] ?? '') !== hash) return `has a ${noun} that is missing or was changed`
    if (hash) texts[piece] = bodies[hash]
  }
  const grading: Grading | null = JSON.parse(texts.grading ?? 'null')
  return {
    digest,
    model: facts.model,
    status: facts.status,
    score,
    passed,
    output: holder('output')?.part.output ?? null,
    patch: texts.patch ?? null,
    log: grading && [grading.obstacle, grading.log].filter(Boolean).join('\n'),
    tests: JSON.parse(texts.tests ?? '[]'),
    ledger: (facts.status !== 'error' && scoredBy?.part.ledger?.rows) || [],
  }
}
