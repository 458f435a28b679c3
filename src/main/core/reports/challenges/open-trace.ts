import { textsIn } from '#core/benchmark/holdouts/corpus.ts'
import type { Passage } from '#core/benchmark/holdouts/gate.ts'
import { fold, type SlottedPart } from '#core/benchmark/traces/fold.ts'
import type { Slot } from '#core/benchmark/traces/part.ts'
import { sha384 } from '#core/lib/signing/canonical.ts'
import { decompress, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { BriefKey } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { AnsweredTrace } from './format.ts'

export interface OpenedTrace {
  answered: AnsweredTrace
  bodies: [hash: string, text: string][]
  passages: Passage[]
  /** Of its task: the one that it ran on, and the one whose checks scored it. */
  versions: number[]
  sealRef: number | null
}

interface Stored {
  ref: number
  taskVersion: number
  sealRef: number | null
}

interface Row {
  slot: Slot
  digest: string
  imported: number
  content: Buffer
}

/** The trace as a brief's digest fixed it, whatever has been added to it since. */
export function openTrace(
  db: ReadDb,
  taskRef: number,
  { traceId, digest, salt, content }: BriefKey['traces'][number],
  withImportedNotes: boolean,
): OpenedTrace {
  const { rows, taskVersion, sealRef } = findStored(db, taskRef, traceId, content.split(' '))
  const counting = rows.filter((row) => row === rows.findLast(({ slot }) => slot === row.slot))
  const texts = new Map(counting.map((row) => [row, decompress(row.content).toString()]))
  const parts = [...texts].map(([row, text]): Row & SlottedPart => ({ ...row, part: JSON.parse(text) }))
  // A part is hashed whole, so nothing can be cut from it.
  if (
    !withImportedNotes &&
    parts.some(({ imported, part }) => imported && (part.facts.reviewerNote || part.metadata))
  )
    throw new HoldfastError('blocked', {
      message: `Nothing was written: trace ${traceId} was imported with a reviewer's note or metadata, which its digest covers, so the buyer would get them too.`,
      remedy: { code: 'send-imported-notes' },
    })
  const { holder, scoredBy } = fold(parts)
  const bodies = (['patch', 'tests', 'grading'] as const).flatMap((piece): [string, string][] => {
    const hash = holder(piece)?.part[piece]
    return hash ? [[hash, readBlob(db, hash).toString()]] : []
  })
  const said = [...textsIn(parts.map(({ part }) => part)), ...bodies.map(([, text]) => text)]
  return {
    answered: {
      digest,
      salt,
      parts: rows.map((row) => ({ slot: row.slot, digest: row.digest, content: texts.get(row) })),
    },
    bodies,
    // A time or a count of tokens may equal another holdout's expected number, and gives nothing away.
    passages: said
      .filter((text) => Number.isNaN(Number(text)))
      .map((text) => ({ text, place: { kind: 'trace', traceId, field: 'record' } })),
    versions: [taskVersion, scoredBy?.part.ledger?.scoredWith?.taskVersion ?? taskVersion],
    sealRef,
  }
}

/** A withdrawal frees a trace's id but keeps its rows, so several may answer to it, and the digests tell which. */
function findStored(
  db: ReadDb,
  taskRef: number,
  traceId: string,
  digests: string[],
): Stored & { rows: Row[] } {
  const candidates = db.all<Stored>(
    `SELECT ref, task_version AS taskVersion, seal_ref AS sealRef FROM traces
     WHERE task_ref = ? AND coalesce(withdrawn_id, trace_id) = ? ORDER BY ref`,
    taskRef,
    traceId,
  )
  for (const trace of candidates) {
    const rows = rowsFor(db, trace.ref, digests)
    if (rows.length === digests.length) return { ...trace, rows }
  }
  throw new HoldfastError(
    'not-found',
    `The vault no longer holds all that the brief had of trace ${traceId}. Name another trace's digest, or one model.`,
  )
}

function rowsFor(db: ReadDb, traceRef: number, digests: string[]): Row[] {
  const stored = db.all<Row>(
    'SELECT slot, digest, import_ref != 0 AS imported, content FROM parts WHERE trace_ref = ? ORDER BY ref',
    traceRef,
  )
  return digests.flatMap((digest) => {
    const at = stored.findIndex((row) => row.digest === digest)
    const [row] = at < 0 ? [] : stored.splice(at, 1)
    // An erasure keeps a part's digest, and not its content.
    return row && sha384(decompress(row.content)) === digest ? row : []
  })
}
