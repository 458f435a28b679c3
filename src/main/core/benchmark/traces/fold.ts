import { type Tally, tally, UNSCORED } from '#shared/model/ledger.ts'
import type { Status, TraceFacts } from '#shared/model/trace.ts'
import { endingOf, reclassified } from './ending.ts'
import { imagesIn, type Part, SLOTS, type Slot } from './part.ts'

export interface SlottedPart {
  slot: Slot
  part: Part
}

/** A trace as its parts add up. */
export interface Folded<P extends SlottedPart> extends Tally {
  facts: TraceFacts & { status: Status }
  /** The first part, by precedence, that has this piece. */
  holder(
    piece: 'output' | 'patch' | 'tests' | 'steps' | 'grading' | 'playback' | 'screenshots',
  ): P | undefined
  /** The part whose ledger counts. */
  scoredBy: P | undefined
}

const NOTHING_KNOWN: TraceFacts = {
  model: null,
  modelNamedBy: null,
  provider: null,
  modelVersion: null,
  settings: null,
  source: null,
  status: null,
  endedBy: null,
  statusDetail: null,
  createdAt: null,
  runSeed: null,
  epoch: null,
  latencyMs: null,
  costUsd: null,
  inputTokens: null,
  outputTokens: null,
  toolCalls: null,
  actions: null,
  reviewerNote: null,
}

// The suite's own checks outrank an import, and a report that lists its tests outranks a bare verdict.
const LEDGER_PRECEDENCE: Slot[] = ['score', 'report', 'verdict', 'attempt']
const NAMER_PRECEDENCE: TraceFacts['modelNamedBy'][] = ['file', 'user', 'folder']

/** A metadata key on a `naming` part. It marks a name that the user gave in place of the file's, and that outranks it. */
export const MERGED_FROM = 'model as imported'

/**
 * `parts` are in order of arrival. Within a slot, the latest counts. `asStated` takes each status as its source gave
 * it, which is how briefs of formats 2 and 3, and the exports of their day, state it.
 */
export function fold<P extends SlottedPart>(parts: P[], { asStated = false } = {}): Folded<P> {
  const latestIn = (slot: Slot): P | undefined => parts.findLast((each) => each.slot === slot)
  const current = parts.length === 1 ? parts : SLOTS.flatMap((slot) => latestIn(slot) ?? [])
  const stated = current.map(({ part }) => (asStated ? part.facts : reclassified(part)))
  const merging = parts.findLast(({ slot, part }) => slot === 'naming' && part.metadata?.[MERGED_FROM])
  const namer =
    merging?.part.facts ??
    NAMER_PRECEDENCE.flatMap((by) => stated.find((each) => each.model && each.modelNamedBy === by) ?? [])[0]
  const ending = stated.find((each) => each.status === 'error') ?? stated.find((each) => each.status)
  const facts: Folded<P>['facts'] = Object.assign({ ...NOTHING_KNOWN }, ...stated.toReversed(), {
    model: namer?.model ?? null,
    modelNamedBy: namer?.modelNamedBy ?? null,
    status: ending?.status ?? 'completed',
    endedBy: ending ? endingOf(ending) : null,
    statusDetail: ending?.statusDetail ?? null,
  })
  const scoredBy = LEDGER_PRECEDENCE.map(latestIn).find((each) => each?.part.ledger)
  if (!asStated && !scoredBy && facts.status === 'completed' && leftNoPatch(current))
    Object.assign(facts, { status: 'failed', endedBy: 'no-patch', statusDetail: 'It left no patch' })
  // An error is never counted against the model, even where the source gave it a zero.
  const ledger = facts.status === 'error' ? undefined : scoredBy?.part.ledger
  const { score, passed, scoreRange } = ledger ? tally(ledger) : UNSCORED
  return {
    score,
    passed,
    scoreRange,
    facts,
    scoredBy,
    holder: (piece) => current.find(({ part }) => part[piece] !== undefined),
  }
}

/** A prediction is all that SWE-bench is handed, so an empty one has failed before any test is run. */
function leftNoPatch(parts: SlottedPart[]): boolean {
  return (
    parts.some(({ slot, part }) => slot === 'prediction' && part.facts.source === 'SWE-bench') &&
    parts.every(({ part }) => part.patch === undefined && !part.metadata?.contentErasedAt)
  )
}

/** The summary columns of the `traces` table. */
export function summaryColumns(folded: Folded<SlottedPart>): Record<string, string | number | null> {
  const { facts, score, passed, scoreRange, holder, scoredBy } = folded
  const steps = holder('steps')?.part.steps
  return {
    model: facts.model,
    status: facts.status,
    score,
    passed: passed === null ? null : Number(passed),
    score_low: scoreRange?.[0] ?? null,
    score_high: scoreRange?.[1] ?? null,
    run_seed: facts.runSeed,
    epoch: facts.epoch,
    latency_ms: facts.latencyMs,
    cost_usd: facts.costUsd,
    input_tokens: facts.inputTokens,
    output_tokens: facts.outputTokens,
    tool_calls: facts.toolCalls,
    images: imagesIn({ steps, screenshots: holder('screenshots')?.part.screenshots }).filter(
      ({ kind }) => kind === 'stored',
    ).length,
    has_patch: Number(holder('patch') !== undefined),
    scored_under: scoredBy?.part.ledger?.scoredWith?.suiteVersion ?? null,
    met_failure: Number(steps?.metFailure ?? false),
  }
}
