import { useRef, useState } from 'react'
import { flushSync } from 'react-dom'
import {
  type Anchor,
  MAX_IMAGE_BYTES,
  MAX_NOTE_IMAGES,
  type Note,
  type NoteDraft,
} from '#shared/model/note.ts'
import { finishBeforeLock } from '../../app/lock-state.ts'
import { holdKeys } from '../../app/type-ahead.ts'
import { call } from '../../client/core.ts'
import type { GradeEditing } from './use-grade.ts'

export interface NoteEditing {
  error: Error | null
  /** Each of these first saves a note that is open. */
  start(anchor: Anchor): void
  revise(note: Note): void
  change(change: Partial<NoteDraft>): void
  attach(files: File[]): void
  /** Resolves to false if the open note could not be saved. */
  save(): Promise<boolean>
  discard(): void
  remove(note: Note): void
}

function blank(anchor: Anchor): NoteDraft {
  return { anchor, text: '', forBuyer: false, images: [] }
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''))
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`))
    reader.readAsDataURL(file)
  })
}

/** The open note is part of the grade's draft, so it survives what that survives. */
export function useNotes(traceId: string, grade: GradeEditing, refresh: () => unknown): NoteEditing {
  const [error, setError] = useState<Error | null>(null)
  const turn = useRef(Promise.resolve(true))
  // One at a time, or a second press would save the same note twice.
  const inTurn = (work: () => Promise<unknown>): Promise<boolean> => {
    turn.current = turn.current.then(work).then(
      () => {
        setError(null)
        return true
      },
      (failure: Error) => {
        setError(failure)
        return false
      },
    )
    finishBeforeLock(turn.current)
    return turn.current
  }

  async function saveOpen(): Promise<void> {
    if (grade.latest().openNote) await grade.settled()
    const note = grade.latest().openNote
    if (!note) return
    if (!note.text.trim() && note.images.length === 0) return flushSync(() => grade.edit({ openNote: null }))
    const { id } = await call('notes.save', { traceId, ...note })
    // What was typed during the save stays open, as a revision.
    const now = grade.latest().openNote
    flushSync(() => grade.edit({ openNote: now === note ? null : now && { ...now, id } }))
    void refresh()
  }

  function open(openNote: NoteDraft): void {
    if (!grade.latest().openNote) grade.edit({ openNote })
    else holdKeys(inTurn(() => saveOpen().then(() => flushSync(() => grade.edit({ openNote })))))
  }

  async function attachOne(file: File): Promise<void> {
    const name = file.name || 'Screenshot'
    if (file.size > MAX_IMAGE_BYTES) throw new Error(`${name} is larger than the 10 MB that an image may be.`)
    if (grade.latest().openNote?.images.length === MAX_NOTE_IMAGES) {
      throw new Error(`A note holds at most ${MAX_NOTE_IMAGES} images. Put ${name} in another.`)
    }
    const image = await call('notes.attach', { name, base64: await base64Of(file) })
    const note = grade.latest().openNote ?? blank({ kind: 'trace' })
    grade.edit({
      openNote: { ...note, images: [...note.images.filter(({ blob }) => blob !== image.blob), image] },
    })
  }

  return {
    error,
    start: (anchor) => open(blank(anchor)),
    revise: ({ id, anchor, text, forBuyer, images }) =>
      grade.latest().openNote?.id === id || open({ id, anchor, text, forBuyer, images }),
    change(change) {
      const note = grade.latest().openNote
      if (note) grade.edit({ openNote: { ...note, ...change } })
    },
    attach: (files) =>
      inTurn(async () => {
        for (const file of files) await attachOne(file)
      }),
    save() {
      const saving = inTurn(saveOpen)
      holdKeys(saving)
      return saving
    },
    discard: () => grade.edit({ openNote: null }),
    remove: ({ id }) =>
      inTurn(async () => {
        await call('notes.remove', { traceId, id })
        grade.edit({ openNote: null })
        void refresh()
      }),
  }
}
