import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Recorded } from '#shared/model/playback.ts'
import { fold } from './fold.ts'
import { partsOf } from './parts.ts'

export function readRecorded(db: ReadDb, traceRef: number): Recorded {
  const parts = partsOf(db, traceRef)
  const { holder } = fold(parts)
  const read = <Value>(piece: 'playback' | 'grading'): Value | null => {
    const blob = holder(piece)?.part[piece]
    return blob ? JSON.parse(readBlob(db, blob).toString()) : null
  }
  return {
    playback: read('playback'),
    grading: read('grading'),
    replayable: parts.some(({ origin }) => origin.format === 'run' || origin.format === 'scripted'),
  }
}
