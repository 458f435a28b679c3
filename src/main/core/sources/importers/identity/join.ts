import { isAbsolute } from 'node:path'
import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import type { PreparedPart } from '#core/benchmark/traces/part.ts'
import { withContent } from '#core/benchmark/traces/part.ts'
import { partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { appendParts } from '#core/benchmark/traces/store.ts'
import { dig } from '#core/lib/documents/loose.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { attachTask } from './attach-task.ts'
import { isPoorerThan } from './likeness.ts'
import type { PreparedTrace } from './prepared.ts'
import { DID_NOT_RUN } from './run-folder.ts'
import type { ImportTarget } from './target.ts'
export type StoreResult = 'imported' | 'joined' | 'duplicates' | 'replaced'

/** Adds to a trace what an incoming record says of it that is new, and notes which of its parts the record held. */
export function join(tx: WriteDb, traceRef: number, incoming: PreparedTrace, to: ImportTarget): StoreResult {
  const { origin, source, variant } = incoming
  const stored = partsOf(tx, traceRef, to.importRef)
  const hold = ({ ref }: StoredPart): void => void to.holdings.parts.push({ part: ref, origin, source })
  const fresh = incoming.parts
    .map((part) => withEarlierReading(part, stored, to))
    .filter((part) => {
      const standIn = storedFor(tx, traceRef, part, stored, incoming, to)
      if (standIn) hold(standIn)
      return !standIn
    })
  const names = to.naming(incoming.parts, variant)
  stored.filter(({ digest }) => names.some((name) => name.digest === digest)).forEach(hold)

  const added = [...fresh, ...to.naming([...stored, ...fresh], variant)]
  if (erasureOf(tx, traceRef)) {
    if (added.length > 0) to.warn('It has more for traces whose content was erased. That was left out.')
    return 'duplicates'
  }
  attachTask(tx, incoming.task, to)
  if (added.length === 0) return 'duplicates'

  const before = fold(stored).passed
  const contradicts =
    before !== null && fresh.some((part) => part.part.ledger && fold([part]).passed !== before)
  if (contradicts && to.changedRows !== 'replace')
    to.warn(
      'It gives some traces another verdict than they had. Both are kept; the trace page shows which counts.',
    )
  appendParts(tx, traceRef, added, origin, to.importRef)
  return 'joined'
}

/** Naming one more column of the same record keeps the facts that other columns gave before. */
function withEarlierReading(part: PreparedPart, stored: StoredPart[], to: ImportTarget): PreparedPart {
  const current = stored.findLast(({ slot }) => slot === part.slot)
  const isAgain = to.choosesReading && to.changedRows !== 'replace' && current?.source === part.source
  if (!current || !isAgain || Object.keys(current.part.facts).every((name) => name in part.part.facts))
    return part
  const isNew = Object.entries(part.part.facts).some(
    ([name, value]) => value !== dig(current.part.facts, name),
  )
  return isNew
    ? { ...part, ...withContent({ ...part.part, facts: { ...current.part.facts, ...part.part.facts } }) }
    : part
}

/** The stored part that makes an incoming one needless. */
function storedFor(
  db: ReadDb,
  traceRef: number,
  part: PreparedPart,
  stored: StoredPart[],
  { identity, origin }: PreparedTrace,
  to: ImportTarget,
): StoredPart | undefined {
  const same = stored.findLast(({ digest }) => digest === part.digest)
  const current = stored.findLast(({ slot }) => slot === part.slot)
  // Holdfast's own export holds every part that its trace ever had.
  if (!current || same === current || (identity.kind === 'given' && identity.record === null)) return same

  const didNotRun = ({ part }: SlottedPart): boolean => part.ledger?.rows[0]?.evidence === DID_NOT_RUN
  // Tests that ended in one evaluation of a patch outrank tests that didn't in another.
  if (didNotRun(part) && !didNotRun(current) && current.part.ledger && current.origin.file !== origin.file)
    return current
  const replaces = to.changedRows === 'replace'
  const isWrittenBack =
    identity.kind === 'run' && isAbsolute(origin.file) && current.origin.file === origin.file
  // An old file that comes again undoes nothing, unless the user asks for it or for another reading of it.
  if (same && !replaces && !isWrittenBack && !(to.choosesReading && current.source === part.source))
    return same
  if (!replaces && isPoorerThan(current.part, part.part)) return current
  if (
    current.part.steps &&
    current.part.steps.digest !== part.part.steps?.digest &&
    db.get('SELECT 1 FROM current_notes WHERE trace_ref = ?', traceRef)
  ) {
    to.warn(
      'It gives other steps for some traces that have notes. Those traces are unchanged, so that the notes keep their places.',
    )
    return current
  }
  return undefined
}
