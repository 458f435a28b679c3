import type { ReactNode } from 'react'
import type { Anchor, Note } from '#shared/model/note.ts'
import { describeAnchor } from '#shared/text/review.ts'
import { imageUrl } from '../../client/core.ts'
import { LongText } from '../../ui/long-text.tsx'

interface Props {
  notes: Note[]
  onShow(anchor: Anchor): void
  onRevise(note: Note): void
}

export function NotesSection({ notes, onShow, onRevise }: Props): ReactNode {
  if (notes.length === 0) return null
  return (
    <section className="section stack" aria-label="Notes">
      <h2>Notes</h2>
      {notes.map((note) => (
        <div key={`${note.reviewer} ${note.id}`} className="stack tight">
          <button type="button" className="link clip" onClick={() => onShow(note.anchor)}>
            On {describeAnchor(note.anchor)}
          </button>
          <LongText text={note.text} limit={400} />
          {note.images.length > 0 && (
            <div className="row wrapping">
              {note.images.map(({ name, blob }) => (
                <button
                  key={blob}
                  type="button"
                  onClick={() => onShow({ kind: 'region', blob, x: 0, y: 0, width: 1, height: 1 })}
                >
                  <img className="thumbnail" src={imageUrl(blob)} alt={name} />
                </button>
              ))}
            </div>
          )}
          <div className="row small">
            <span className="badge">{note.forBuyer ? 'For the buyer' : 'Internal'}</span>
            <span className="muted clip spacer">
              {note.reviewer}
              {!note.signed && ', unsigned'}
            </span>
            {note.own && (
              <button type="button" className="link" onClick={() => onRevise(note)}>
                Edit
              </button>
            )}
          </div>
        </div>
      ))}
    </section>
  )
}
