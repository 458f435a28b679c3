import { decompress } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import type { PlacedStep } from '#shared/api/traces.ts'
import { finderOf } from '#shared/model/find-text.ts'
import { textsOf } from '#shared/model/step-text.ts'
import type { Step } from '#shared/model/trace.ts'
import { fold } from './fold.ts'
import { requireTrace } from './list.ts'
import { partsOf } from './parts.ts'

/** Looks through steps where they are stored, since sending them to the page takes longer than reading them. */
export function siftSteps(db: ReadDb, { traceId, after, limit, text }: Params<'traces.sift'>): PlacedStep[] {
  const holder = fold(partsOf(db, requireTrace(db, traceId).ref)).holder('steps')
  if (!holder || (text === undefined && !holder.part.steps?.metFailure)) return []
  const find = finderOf(text ?? '')
  const isWanted = (step: Step): boolean =>
    text === undefined
      ? step.failure !== undefined
      : textsOf(step).some((each) => find(each.text, 1).length > 0)
  return db
    .all<{ position: number; body: Buffer }>(
      'SELECT position, body FROM steps WHERE part_ref = ? AND position >= ? AND position < ? ORDER BY position',
      holder.ref,
      after,
      after + limit,
    )
    .flatMap(({ position, body }): PlacedStep[] => {
      const json = decompress(body)
      if (text === undefined && !json.includes('"failure":')) return []
      const step: Step = JSON.parse(json.toString())
      return isWanted(step) ? [[position, step]] : []
    })
}
