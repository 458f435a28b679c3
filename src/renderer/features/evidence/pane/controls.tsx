import { type LucideIcon, MessageSquare, MessageSquarePlus, Quote, TextSelect } from 'lucide-react'
import { type ReactNode, use } from 'react'
import type { Note } from '#shared/model/note.ts'
import { Button } from '../../../ui/button.tsx'
import { LongText } from '../../../ui/long-text.tsx'
import { type Actions, type EvidenceAction, PaneContext, runAction, usePane } from './pane.ts'

interface ToolProps {
  label: string
  icon: LucideIcon
  /** The words of its label that are printed on it, where an icon is not enough. */
  children?: string
  pressed?: boolean
  disabled?: boolean
}

/** A button with its key printed on it. It leaves the focus and the selection where they are. */
export function ToolButton({
  label,
  icon,
  children,
  pressed,
  disabled,
  shortcut,
  onClick,
}: ToolProps & { shortcut?: string; onClick(): void }): ReactNode {
  return (
    <Button
      kind="quiet"
      icon={icon}
      title={label}
      aria-pressed={pressed}
      disabled={disabled}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onClick}
    >
      <span className="unseen">{label}</span>
      {children && (
        <span className="words" aria-hidden>
          {children}
        </span>
      )}
      {shortcut && <kbd aria-hidden data-key={shortcut} />}
    </Button>
  )
}

/** `of` says whose action it is, where two views that show might both take it. */
export function ActionButton({
  action,
  of,
  ...tool
}: ToolProps & { action: EvidenceAction; of?: Actions }): ReactNode {
  const pane = use(PaneContext)
  return (
    <ToolButton
      {...tool}
      shortcut={pane.keys?.[action]}
      onClick={() => (of ? of[action]?.() : runAction(pane, action))}
    />
  )
}

export function NoteButton({ on }: { on: string }): ReactNode {
  return (
    use(PaneContext).onNote && (
      <ActionButton action="note" icon={MessageSquarePlus} label={`Note on ${on}`}>
        Note
      </ActionButton>
    )
  )
}

/** What can be done with text, in the transcript and the answer. */
export function TextActions({ whole }: { whole: string }): ReactNode {
  const { onNote, onExcerpt } = use(PaneContext)
  const isSelected = usePane((state) => state.selection !== null)
  if (!onNote && !onExcerpt) return null
  return (
    <>
      {isSelected && onExcerpt ? (
        <ActionButton action="excerpt" icon={Quote} label="Use as excerpt">
          Excerpt
        </ActionButton>
      ) : (
        <ActionButton action="select" icon={TextSelect} label="Select text">
          Select
        </ActionButton>
      )}
      <NoteButton on={isSelected ? 'the selection' : whole} />
    </>
  )
}

export function NoteCards({ notes, numbered }: { notes: Note[]; numbered?: boolean }): ReactNode {
  const { onOpenNote } = use(PaneContext)
  return notes.map((note, index) => (
    <div key={note.id} role="note" className="note-card stack tight">
      <div className="row small">
        {numbered ? <span className="region-number">{index + 1}</span> : <MessageSquare />}
        <strong className="clip">{note.reviewer}</strong>
        <span className="badge">{note.forBuyer ? 'For the buyer' : 'Internal'}</span>
        {note.anchor.kind === 'span' && <q className="muted clip">{note.anchor.quote}</q>}
        {note.anchor.kind === 'line' && (
          <span className="muted clip">{`${note.anchor.side} line ${note.anchor.line}`}</span>
        )}
        <span className="spacer" />
        {onOpenNote && note.own && (
          <button type="button" className="link" onClick={() => onOpenNote(note)}>
            Edit
          </button>
        )}
      </div>
      <LongText text={note.text} limit={600} />
    </div>
  ))
}
