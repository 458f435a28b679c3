import { answeredPacket, packetDigest } from '#core/benchmark/tasks/tasks.ts'
import { requireTrace, summaryOf } from '#core/benchmark/traces/list.ts'
import type { PartDraft } from '#core/benchmark/traces/part.ts'
import { partsOf, type StoredPart } from '#core/benchmark/traces/parts.ts'
import { callsIn } from '#core/benchmark/traces/read.ts'
import { withoutMetadata } from '#core/lib/files/image-metadata.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { gradesOf } from '#core/review/grades/grades.ts'
import { noteHistory } from '#core/review/notes/notes.ts'
import { RECORD_FORMAT, type TraceRecord } from '#core/sources/importers/holdfast/record.ts'
import { decompress, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { TraceImage } from '#shared/model/trace.ts'

/** All that the vault holds of a trace, but for the paths that it was imported from. */
export function readRecord(db: ReadDb, traceId: string, withAttachments: boolean): TraceRecord {
  const { ref, taskRef, taskVersion } = requireTrace(db, traceId)
  const { task: id, split } = summaryOf(db, ref)
  const packet = answeredPacket(db, taskRef, taskVersion)
  const { title, prompt, expectedOutput, domain, category, difficulty, retirementStatus } = packet
  const images: TraceRecord['images'] = {}
  // The gate can't read a picture.
  const notes = noteHistory(db, ref).map((note) => ({
    ...note,
    images: (withAttachments ? note.images : []).map((image) => {
      const bytes = withoutMetadata(readBlob(db, image.blob), image.mediaType, image.name)
      images[sha256(bytes)] = bytes.toString('base64')
      return { ...image, blob: sha256(bytes) }
    }),
  }))
  return {
    format: RECORD_FORMAT,
    traceId,
    task: {
      id,
      digest: packetDigest(packet),
      split,
      title,
      prompt,
      expectedOutput,
      domain,
      category,
      difficulty,
      retirementStatus,
    },
    parts: partsOf(db, ref).map((part) => draftOf(db, part)),
    grades: gradesOf(db, ref).map(({ signed: _signed, own: _own, current: _current, ...grade }, index) => ({
      ...grade,
      uid: grade.uid ?? `g-${ref}-${index}-${grade.createdAt}`,
    })),
    notes,
    images,
  }
}

/** The inverse of `preparePart`, so that the part comes back under the same digest. */
function draftOf(db: ReadDb, stored: StoredPart): PartDraft {
  const { slot, part, ref } = stored
  const text = (blob?: string): string | undefined => blob && readBlob(db, blob).toString()
  const json = <T>(blob?: string): T | undefined => blob && JSON.parse(text(blob) as string)
  const inline = (image: TraceImage): string =>
    image.kind === 'stored'
      ? `data:${image.mediaType};base64,${readBlob(db, image.blob).toString('base64')}`
      : image.reference
  const steps = db
    .all<{ body: Buffer }>('SELECT body FROM steps WHERE part_ref = ? ORDER BY position', ref)
    .map(({ body }) => {
      const step = JSON.parse(decompress(body).toString())
      return { ...step, images: step.images?.map(inline) }
    })
  return {
    ...part,
    slot,
    patch: text(part.patch),
    steps: steps.length > 0 ? steps : undefined,
    tests: json(part.tests),
    grading: json(part.grading),
    playback: json(part.playback),
    screenshots: part.screenshots?.map(({ name, before, after }) => ({
      name,
      before: before && inline(before),
      after: after && inline(after),
    })),
    calls: part.calls === undefined ? undefined : callsIn(db, [stored]),
  }
}
