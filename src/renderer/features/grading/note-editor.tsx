import { ImagePlus, X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import { MAX_NOTE_LENGTH } from '#shared/model/grade.ts'
import type { Note, NoteDraft } from '#shared/model/note.ts'
import { describeAnchor } from '#shared/text/review.ts'
import { imageUrl } from '../../client/core.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { Form } from '../../ui/field.tsx'
import { focusAtEnd } from '../../ui/focus-at-end.ts'
import { Key } from '../../ui/key.tsx'
import type { NoteEditing } from './use-notes.ts'

interface Props {
  note: NoteDraft
  /** The saved note that it revises. */
  revises: Note | undefined
  /** It was already open on arrival, when the next key is meant as a shortcut. */
  isResumed: boolean
  notes: NoteEditing
  onAttach(): void
}

export function NoteEditor({ note, revises, isResumed, notes, onAttach }: Props): ReactNode {
  const box = useRef<HTMLTextAreaElement>(null)
  // As it is drawn, and not a frame later, when a key would already have gone to the shortcuts.
  useLayoutEffect(() => {
    if (!isResumed) focusAtEnd(box.current)
  }, [note.anchor])
  const onKeyDown = (event: KeyboardEvent): void => {
    const isChord = event.key === 'Enter' && (event.ctrlKey || event.metaKey)
    if (event.nativeEvent.isComposing || !(isChord || event.key === 'Escape')) return
    event.preventDefault()
    if (isChord || (!note.text && note.images.length === 0)) void notes.save()
    else (event.target as HTMLElement).blur()
  }
  return (
    <Form
      className="note-editor stack"
      aria-label="Anchored note"
      onSubmit={notes.save}
      onKeyDown={onKeyDown}
    >
      <div className="row">
        <strong className="clip spacer">On {describeAnchor(note.anchor)}</strong>
        {revises && (
          <ConfirmButton
            kind="quiet"
            question="Remove this note?"
            effect="It no longer shows here or in a brief."
            verb="Remove the note"
            onConfirm={() => notes.remove(revises)}
          >
            Remove
          </ConfirmButton>
        )}
        <ConfirmButton
          kind="quiet"
          question="Discard what you have written?"
          effect="It can't be brought back."
          verb="Discard it"
          isHarmless={
            note.text === (revises?.text ?? '') && note.images.length === (revises?.images.length ?? 0)
          }
          onConfirm={notes.discard}
        >
          {revises ? 'Cancel' : 'Discard'}
        </ConfirmButton>
      </div>
      <textarea
        ref={box}
        aria-label="Text of the note"
        placeholder="What is here? You can paste a screenshot."
        autoComplete="off"
        maxLength={MAX_NOTE_LENGTH}
        value={note.text}
        onChange={(event) => notes.change({ text: event.target.value })}
      />
      {note.images.map(({ name, blob }) => (
        <div key={blob} className="row">
          <img className="thumbnail" src={imageUrl(blob)} alt="" />
          <span className="clip spacer">{name}</span>
          <Button
            kind="quiet"
            icon={X}
            aria-label={`Detach ${name}`}
            onClick={() => notes.change({ images: note.images.filter((image) => image.blob !== blob) })}
          />
        </div>
      ))}
      <div className="row">
        <label className="choice spacer">
          <input
            type="checkbox"
            checked={note.forBuyer}
            onChange={(event) => notes.change({ forBuyer: event.target.checked })}
          />
          For the buyer
        </label>
        <Button kind="quiet" icon={ImagePlus} aria-label="Attach an image" onClick={onAttach} />
        <Button type="submit">
          Keep note <Key stroke="Mod+Enter" />
        </Button>
      </div>
    </Form>
  )
}
