import { fold } from '#core/benchmark/traces/fold.ts'
import { mediaTypeOf, readImage } from '#core/benchmark/traces/images.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { readPatch, readSteps, readTrace } from '#core/benchmark/traces/read.ts'
import { prepareBlob, putBlob } from '#core/storage/database/blobs.ts'
import type { Db, ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Anchor, Note, NoteDraft, NoteImage } from '#shared/model/note.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import { anchorPlace } from '#shared/text/review.ts'
import { draftOf, saveDraft } from '../grades/drafts.ts'
import { ownerAsReviewer } from '../grades/reviewer.ts'
import { addNote, notesOf } from '../notes/notes.ts'
import { blindView } from '../traces/blind.ts'
import { requirePatchLine } from './patch-line.ts'

export function saveNote(tx: WriteDb, traceRef: number, note: NoteDraft): Note {
  if (!note.text.trim() && note.images.length === 0) {
    throw new HoldfastError('bad-input', 'A note needs some text or an image.')
  }
  if (note.id !== undefined) requireOwnNote(tx, traceRef, note.id)
  checkAnchor(tx, traceRef, note.anchor)
  for (const { name, blob } of note.images) {
    if (!readImage(tx, blob))
      throw new HoldfastError('not-found', `Attach ${name} again: the vault lacks it.`)
  }
  const id = addNote(tx, traceRef, { ...note, ...ownerAsReviewer(tx) }) as string
  // In the same transaction, or a crash would bring the saved note back as a draft.
  for (const final of [false, true]) {
    const draft = draftOf(tx, traceRef, final)
    if (draft?.openNote?.text === note.text) saveDraft(tx, traceRef, { ...draft, openNote: null }, final)
  }
  return requireOwnNote(tx, traceRef, id)
}

export function removeNote(tx: WriteDb, traceRef: number, id: string): void {
  const { anchor } = requireOwnNote(tx, traceRef, id)
  addNote(tx, traceRef, { id, anchor, text: '', withdrawn: true, ...ownerAsReviewer(tx) })
}

export function attachImage(db: Db, name: string, bytes: Buffer): NoteImage {
  const mediaType = mediaTypeOf(bytes)
  if (!mediaType) throw new HoldfastError('bad-input', `${name} is not a PNG, JPEG, GIF or WebP image.`)
  const blob = prepareBlob(bytes)
  return { name, mediaType, blob: db.write((tx) => putBlob(tx, blob)) }
}

/** A typed anchor, checked against the trace and given its offsets. It may have been copied from a blind view. */
export function located(db: ReadDb, traceId: string, anchor: Anchor): Anchor {
  if (anchor.kind !== 'line' && anchor.kind !== 'span') return anchor
  const { mask } = blindView(db, traceId)
  if (anchor.kind === 'line') {
    requirePatchLine(readPatch(db, traceId) ?? '', anchor, mask)
    return anchor
  }
  const text =
    anchor.step === null
      ? readTrace(db, traceId).output
      : readSteps(db, traceId, anchor.step, 1).items[0]?.text
  const start = [text ?? '', mask(text ?? '')].map((form) => form.indexOf(anchor.quote)).find((at) => at >= 0)
  if (start !== undefined) return { ...anchor, start, end: start + anchor.quote.length }
  throw new HoldfastError('bad-input', `"${excerpt(anchor.quote)}" is not in ${anchorPlace(anchor)}.`)
}

function requireOwnNote(db: ReadDb, traceRef: number, id: string): Note {
  const note = notesOf(db, traceRef).find((each) => each.id === id && each.own)
  if (!note) throw new HoldfastError('not-found', `You have no note "${id}" on this trace.`)
  return note
}

function checkAnchor(db: ReadDb, traceRef: number, anchor: Anchor): void {
  if (anchor.kind === 'trace') return
  const { holder } = fold(partsOf(db, traceRef))
  const steps = holder('steps')?.part.steps?.count ?? 0
  if ('step' in anchor && anchor.step !== null && anchor.step >= steps) {
    throw new HoldfastError(
      'bad-input',
      `There is no step ${anchor.step + 1}: the trace has ${counted(steps, 'step')}.`,
    )
  }
  if (anchor.kind === 'line' && !holder('patch'))
    throw new HoldfastError('bad-input', 'The trace has no patch.')
}
