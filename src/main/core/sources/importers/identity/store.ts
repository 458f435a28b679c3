import { findTaskRef } from '#core/benchmark/tasks/tasks.ts'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import type { PreparedPart } from '#core/benchmark/traces/part.ts'
import { partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { WORKED_ON } from '#core/benchmark/traces/reviews.ts'
import { addTrace, type RunFolder } from '#core/benchmark/traces/store.ts'
import { BadInput } from '#core/lib/errors/bad-input.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { attachTask } from './attach-task.ts'
import type { PlannedRow } from './compare-files.ts'
import { join, type StoreResult } from './join.ts'
import { agreesWith, isSameAnswer } from './likeness.ts'
import { matchInRun, refuseUnnamed } from './match-run.ts'
import type { PreparedTrace } from './prepared.ts'
import { placeOfRecord } from './run-folder.ts'
import type { ImportTarget } from './target.ts'
import { withOwnId } from './task-id.ts'
/** `planned` is the trace that a row repeats or corrects. Throws `BadInput` only before it has written anything. */
export function storeIncoming(
  tx: WriteDb,
  given: PreparedTrace,
  to: ImportTarget,
  planned?: PlannedRow,
): StoreResult {
  const incoming = { ...given, task: withOwnId(tx, given.task, to) }
  const { identity, task, source } = incoming
  const idFrom = (...key: unknown[]): string =>
    `t-${sha256(JSON.stringify([to.suite, task.id, ...key])).slice(0, 20)}`

  const rowId = (): string => {
    const traceId = freeId(tx, (count) => idFrom(source, count), to)
    if (
      to.minted.size > 0 &&
      tx.get('SELECT 1 FROM traces WHERE trace_id = ? AND import_ref = ?', idFrom(source, 0), to.importRef)
    )
      to.warn('Some rows are equal in every column. They are kept, as repeated trials.')
    return traceId
  }

  switch (identity.kind) {
    case 'given':
      return placeById(tx, identity.traceId, incoming, to)
    case 'keyed': {
      const traceId = idFrom(identity.key, source)
      const known =
        refOf(tx, traceId) ??
        (to.hasOldParts
          ? oldTraceOf(tx, incoming, idFrom(identity.key, incoming.parts[0].part.steps?.digest), to)
          : undefined)
      return known === undefined ? create(tx, traceId, incoming, to) : join(tx, known, incoming, to)
    }
    case 'row':
      if (!planned) return create(tx, rowId(), incoming, to)
      if (planned.isOutdated) return 'duplicates'
      if (!planned.corrects) return repeat(tx, planned.trace, incoming, to)
      return correct(tx, planned.trace, incoming, to, rowId)
    case 'run': {
      const taskRef = findTaskRef(tx, to.suite, task.id)
      const match = taskRef === undefined ? undefined : matchInRun(tx, taskRef, incoming, to, to.importRef)
      if (match?.trace !== undefined) return join(tx, match.trace, incoming, to)
      refuseUnnamed(incoming, to.model)
      if (match && to.changedRows === 'replace')
        to.replaced.push(...match.overwritten.filter((ref) => !isUnderReview(tx, ref)))
      const { model: name, folder: path } = placeOfRecord(incoming.origin, task.id)
      return create(
        tx,
        freeId(tx, (count) => idFrom(name, count), to),
        incoming,
        to,
        { name, path },
      )
    }
  }
}

function refOf(db: ReadDb, traceId: string): number | undefined {
  return db.get<{ ref: number }>('SELECT ref FROM traces WHERE trace_id = ?', traceId)?.ref
}

function freeId(db: ReadDb, idAt: (count: number) => string, { minted }: ImportTarget): string {
  const first = idAt(0)
  if (refOf(db, first) === undefined) return first
  let count = minted.get(first) ?? 1
  while (refOf(db, idAt(count)) !== undefined) count += 1
  minted.set(first, count + 1)
  return idAt(count)
}

/** Vault format 15 made a trace's id from its steps as they were read. Where those now read otherwise, its facts must tell. */
function oldTraceOf(
  db: ReadDb,
  { task, parts: [first] }: PreparedTrace,
  oldId: string,
  to: ImportTarget,
): number | undefined {
  const alike = (): number | undefined =>
    db
      .all<{ ref: number }>(
        "SELECT ref FROM traces WHERE task_ref = ? AND attempted_at = ? AND import_ref != 0 AND suite != ''",
        findTaskRef(db, to.suite, task.id) ?? 0,
        first.part.facts.createdAt ?? null,
      )
      .find(
        ({ ref }) =>
          !to.recognised.has(ref) &&
          partsOf(db, ref).some(
            ({ slot, source, part }) =>
              slot === first.slot && source === null && agreesWith(part, first.part),
          ),
      )?.ref
  const ref = refOf(db, oldId) ?? alike()
  if (ref !== undefined) to.recognised.add(ref)
  return ref
}

function placeById(tx: WriteDb, traceId: string, incoming: PreparedTrace, to: ImportTarget): StoreResult {
  const taken = tx.get<{ ref: number; suite: string; task: string }>(
    `SELECT t.ref, coalesce(t.withdrawn_suite, t.suite) AS suite, k.id AS task
     FROM traces t JOIN tasks k ON k.ref = t.task_ref WHERE t.trace_id = ?`,
    traceId,
  )
  if (!taken) return create(tx, traceId, incoming, to)
  if (taken.suite !== to.suite)
    throw new BadInput(`traceId "${traceId}" is taken by a trace in the suite ${taken.suite}.`)

  const [attempt] = incoming.parts
  const stored = taken.task === incoming.task.id ? partsOf(tx, taken.ref, to.importRef) : []
  // What an erasure left is stored under the digest of what was there before.
  if (stored.length > 0 && attempt.part.metadata?.contentErasedAt && erasureOf(tx, taken.ref))
    return 'duplicates'
  const isRow = incoming.identity.record !== null
  const isSame = ({ digest, source, slot, part }: StoredPart): boolean =>
    digest === attempt.digest ||
    (isRow &&
      slot === attempt.slot &&
      (source === null ? agreesWith(part, attempt.part) : source === incoming.source))
  if (stored.some(isSame)) return join(tx, taken.ref, incoming, to)

  const isCorrectable = isRow && hasAnswerOf(stored, attempt)
  if (isCorrectable && to.changedRows === 'replace')
    return join(tx, taken.ref, incoming, to) === 'joined' ? 'replaced' : 'duplicates'
  throw new BadInput({
    message: `traceId "${traceId}" is taken by a different trace, of the task ${taken.task}.`,
    remedy: isCorrectable && !to.changedRows ? { code: 'replace-or-add' } : undefined,
  })
}

function hasAnswerOf(stored: StoredPart[], { part }: PreparedPart): boolean {
  const attempt = stored.findLast(({ slot }) => slot === 'attempt')
  return attempt !== undefined && isSameAnswer(attempt.part, part)
}

function repeat(tx: WriteDb, traceRef: number, incoming: PreparedTrace, to: ImportTarget): StoreResult {
  // A row that a correction has taken out stays out.
  if (tx.get("SELECT 1 FROM traces WHERE ref = ? AND suite = ''", traceRef)) {
    for (const { ref } of partsOf(tx, traceRef).filter(({ slot }) => slot === 'attempt'))
      to.holdings.parts.push({ part: ref, origin: incoming.origin, source: incoming.source })
    return 'duplicates'
  }
  return join(tx, traceRef, incoming, to)
}

/** The same answer with other figures stays the same trace, with its grades. Another answer is another trace. */
function correct(
  tx: WriteDb,
  traceRef: number,
  incoming: PreparedTrace,
  to: ImportTarget,
  newId: () => string,
): StoreResult {
  if (hasAnswerOf(partsOf(tx, traceRef), incoming.parts[0]))
    return join(tx, traceRef, incoming, to) === 'joined' ? 'replaced' : 'duplicates'
  if (isUnderReview(tx, traceRef))
    throw new BadInput(
      'It changes the answer of a trace that reviewers have. Withdraw the earlier import first.',
    )
  create(tx, newId(), incoming, to)
  to.replaced.push(traceRef)
  return 'replaced'
}

export function isUnderReview(db: ReadDb, traceRef: number): boolean {
  const sql = `SELECT 1 FROM ${WORKED_ON} WHERE trace_ref = @traceRef
    UNION ALL SELECT 1 FROM queue_items WHERE trace_ref = @traceRef OR other_ref = @traceRef`
  return db.get(sql, { traceRef }) !== undefined
}

function create(
  tx: WriteDb,
  traceId: string,
  { task, parts, origin, variant }: PreparedTrace,
  to: ImportTarget,
  run?: RunFolder,
): StoreResult {
  const trace = { traceId, suite: to.suite, task: attachTask(tx, task, to), run }
  addTrace(tx, trace, [...parts, ...to.naming(parts, variant)], origin, to.importRef)
  return 'imported'
}
