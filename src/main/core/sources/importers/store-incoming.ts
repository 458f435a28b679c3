import { findTaskRef } from '#core/benchmark/tasks/tasks.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { fold, MERGED_FROM } from '#core/benchmark/traces/fold.ts'
import { type PreparedPart, preparePart } from '#core/benchmark/traces/part.ts'
import { type PartOrigin, partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { addTrace, appendParts, type RunFolder } from '#core/benchmark/traces/store.ts'
import { LIMITS } from '#core/lib/documents/limits.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { excerpt } from '#shared/text/display.ts'
import { attachTask, type Destination, warnOfSplit } from './attach-task.ts'
import { type IncomingTrace, withVariant } from './importer.ts'
import { matchInRun, siblingsOf } from './match-run.ts'

export interface PreparedTrace extends Omit<IncomingTrace, 'parts'> {
  parts: [PreparedPart, ...PreparedPart[]]
  origin: PartOrigin
}

export interface ImportTarget extends Destination {
  /** The user's name for the model, where a file has none. */
  model: string | undefined
  /** Each spelling of a model that is to take another. */
  mergeModels: Record<string, string>
  /** How often each row has been seen in this file. */
  repeats: Map<string, number>
}

export type StoreResult = 'imported' | 'joined' | 'duplicates'

/** Does the hashing and compressing, so that the transaction that stores it stays short. */
export function prepareIncoming(
  { task, identity, parts, ...rest }: IncomingTrace,
  origin: PartOrigin,
): PreparedTrace {
  for (const { facts } of parts) facts.model &&= checkedLabel("The model's name", facts.model)
  return {
    ...rest,
    task: { ...task, id: checkedLabel("The task's id", task.id) },
    identity:
      identity.kind === 'given'
        ? { ...identity, traceId: checkedLabel('traceId', identity.traceId) }
        : identity,
    parts: parts.map(preparePart) as PreparedTrace['parts'],
    origin,
  }
}

/** Throws `BadInput` only before it has written anything. */
export function storeIncoming(tx: WriteDb, incoming: PreparedTrace, to: ImportTarget): StoreResult {
  const { identity, task, parts } = incoming
  const [first] = parts
  const idFrom = (...key: unknown[]): string =>
    `t-${sha256(JSON.stringify([to.suite, task.id, ...key])).slice(0, 20)}`
  switch (identity.kind) {
    case 'given':
      return placeById(tx, identity.traceId, incoming, to)
    case 'keyed':
      return placeById(tx, idFrom(identity.key, first.part.steps?.digest), incoming, to)
    case 'row': {
      const key = idFrom(first.digest)
      const repeat = to.repeats.get(key) ?? 0
      to.repeats.set(key, repeat + 1)
      if (repeat > 0) to.warn('Some rows are equal in every column. They are kept, as repeated trials.')
      return placeById(tx, repeat === 0 ? key : idFrom(first.digest, repeat), incoming, to)
    }
    case 'run': {
      const taskRef = findTaskRef(tx, to.suite, task.id)
      const siblings = taskRef === undefined ? [] : siblingsOf(tx, taskRef, identity.run, to.importRef)
      const match = matchInRun(siblings, identity.run, first, to.model)
      if (match) return join(tx, match.ref, match.parts, incoming, parts, to)
      // A withdrawal can leave a gap in the count.
      let count = siblings.length
      while (tx.get('SELECT 1 FROM traces WHERE trace_id = ?', idFrom(identity.run.name, count))) count += 1
      return create(tx, idFrom(identity.run.name, count), incoming, to, identity.run)
    }
  }
}

function placeById(tx: WriteDb, traceId: string, incoming: PreparedTrace, to: ImportTarget): StoreResult {
  const taken = tx.get<{ ref: number; suite: string; task: string }>(
    'SELECT t.ref, t.suite, k.id AS task FROM traces t JOIN tasks k ON k.ref = t.task_ref WHERE t.trace_id = ?',
    traceId,
  )
  if (!taken) return create(tx, traceId, incoming, to)
  const held = partsOf(tx, taken.ref, to.importRef)
  const [attempt, ...later] = incoming.parts
  const sameAttempt =
    incoming.identity.kind === 'keyed' || held.some(({ digest }) => digest === attempt.digest)
  if (taken.suite !== to.suite)
    throw new BadInput(`traceId "${traceId}" is taken by a trace in the suite ${taken.suite}.`)
  // What an erasure left is stored under the digest of what was there before.
  if (taken.task === incoming.task.id && attempt.part.metadata?.contentErasedAt && erasureOf(tx, taken.ref))
    return 'duplicates'
  if (taken.task !== incoming.task.id || !sameAttempt) {
    throw new BadInput(`traceId "${traceId}" is taken by a different trace, of the task ${taken.task}.`)
  }
  return join(tx, taken.ref, held, incoming, later, to)
}

function create(
  tx: WriteDb,
  traceId: string,
  { task, parts, origin, variant }: PreparedTrace,
  to: ImportTarget,
  run?: RunFolder,
): StoreResult {
  const trace = { traceId, suite: to.suite, task: attachTask(tx, task, to), run }
  addTrace(tx, trace, [...parts, ...naming(parts, variant, to)], origin, to.importRef)
  return 'imported'
}

function join(
  tx: WriteDb,
  traceRef: number,
  held: StoredPart[],
  incoming: PreparedTrace,
  offered: PreparedPart[],
  to: ImportTarget,
): StoreResult {
  const fresh = offered.filter((part) => held.every(({ digest }) => digest !== part.digest))
  const added = [...fresh, ...naming([...held, ...fresh], incoming.variant, to)]
  if (added.length === 0) {
    warnOfSplit(tx, incoming.task, to)
    return 'duplicates'
  }
  if (erasureOf(tx, traceRef)) {
    to.warn('It has more for traces whose content was erased. That was left out.')
    return 'duplicates'
  }
  const before = fold(held).passed
  if (before !== null && fresh.some((part) => part.part.ledger && fold([part]).passed !== before)) {
    to.warn(
      'It gives some traces another verdict than they had. Both are kept; the trace page shows which counts.',
    )
  }
  attachTask(tx, incoming.task, to)
  appendParts(tx, traceRef, added, incoming.origin, to.importRef)
  return 'joined'
}

/** The user's name for a model is a part of its own, so that it can be given after the trace arrived. */
export function naming(
  parts: Parameters<typeof fold>[0],
  variant: string | undefined,
  { model: given, mergeModels }: Pick<ImportTarget, 'model' | 'mergeModels'>,
): PreparedPart[] {
  const named = (model: string, metadata = {}): PreparedPart[] => [
    preparePart({ slot: 'naming', facts: { model, modelNamedBy: 'user' }, metadata }),
  ]
  if (given === undefined && Object.keys(mergeModels).length === 0) return []
  const { model, modelNamedBy } = fold(parts).facts
  const merged = model !== null && Object.hasOwn(mergeModels, model) ? mergeModels[model] : undefined
  if (merged !== undefined && merged !== model) return named(merged, { [MERGED_FROM]: model })
  if (given === undefined || modelNamedBy === 'file' || modelNamedBy === 'user') return []
  return named(withVariant(given, variant))
}

function checkedLabel(what: string, written: string): string {
  const label = written.toWellFormed().normalize('NFC').trim()
  if (label === '') throw new BadInput(`${what} is empty.`)
  if (label.length > LIMITS.labelLength || /\p{Cc}/u.test(label)) {
    throw new BadInput(
      `${what} "${excerpt(label, 40)}" must be one line of at most ${LIMITS.labelLength} characters.`,
    )
  }
  return label
}
