import type { Recorded } from '#shared/playback.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'
import { readBlob } from '../vault/blobs.ts'
import type { ReadDb } from '../vault/database.ts'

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
