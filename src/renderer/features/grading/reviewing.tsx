import { FindingsSection } from './findings-section.tsx'
import './grading.css'
import { type ReactNode, use, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import { MAX_EXCERPT_LENGTH } from '#shared/model/grade.ts'
import type { Criterion } from '#shared/model/queue.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { showCount } from '#shared/text/display.ts'
import { IsShowing, useCommands } from '../../app/commands.ts'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Evidence, type EvidenceHandle } from '../evidence/evidence.tsx'
import type { EvidenceSource } from '../evidence/pane/source.ts'
import { useEvidenceKeys } from '../evidence/use-evidence-keys.ts'
import { Checklist } from './checklist.tsx'
import { GradeForm, type Submitting } from './grade-form.tsx'
import { NoteEditor } from './note-editor.tsx'
import { NotesSection } from './notes-section.tsx'
import type { GradeEditing } from './use-grade.ts'
import { useNotes } from './use-notes.ts'

interface Props {
  trace: TraceDetail
  source?: EvidenceSource
  criteria: Criterion[]
  grade: GradeEditing
  header: ReactNode
  /** The details above the checklist, and below the notes. */
  above?: ReactNode
  children: ReactNode
  submitting: Submitting
  /** Called with an outcome picked and no note left open. */
  onSubmit(): void
  /** Reads the trace again, after its notes have changed. */
  refresh(): Promise<unknown>
}

/** The evidence with the means to grade it: the same on a trace's own page and at the desk. */
export function Reviewing({ trace, source, criteria, grade, ...around }: Props): ReactNode {
  const { header, above, children, submitting, onSubmit, refresh } = around
  const evidence = useRef<EvidenceHandle>(null)
  const chooser = useRef<HTMLInputElement>(null)
  const notes = useNotes(trace.traceId, grade, refresh)
  const [refusal, setRefusal] = useState<Error | null>(null)
  const { openNote } = grade.draft
  const [resumed] = useState(openNote?.anchor)
  const keys = useEvidenceKeys((action) => evidence.current?.run(action))
  const chooseImage = (): void => chooser.current?.click()
  useCommands('Grade', [{ label: 'Attach a screenshot', keys: ['KeyI'], run: chooseImage }])

  const isShowing = use(IsShowing)
  const onPaste = useEffectEvent((event: ClipboardEvent) => {
    const images = [...(event.clipboardData?.files ?? [])].filter((file) => file.type.startsWith('image/'))
    // A spreadsheet copies its cells as text and as a picture of them.
    if (!isShowing() || images.length === 0 || event.clipboardData?.getData('text/plain')) return
    event.preventDefault()
    notes.attach(images)
  })
  useLayoutEffect(() => {
    addEventListener('paste', onPaste)
    return () => removeEventListener('paste', onPaste)
  }, [])

  const pickExcerpt = (excerpt: string): void => {
    const fits = excerpt.length <= MAX_EXCERPT_LENGTH
    if (fits) grade.edit({ excerpt })
    setRefusal(
      fits
        ? null
        : new Error(`An excerpt holds at most ${showCount(MAX_EXCERPT_LENGTH)} characters. Select less.`),
    )
  }
  const submit = async (): Promise<void> => {
    if (!grade.latest().openNote || (await notes.save())) onSubmit()
  }
  const error = notes.error ?? refusal
  return (
    <div className="with-aside">
      <div className="trace-main">
        {header}
        <Evidence
          ref={evidence}
          trace={trace}
          source={source}
          keys={keys}
          notes={trace.notes}
          findings={trace.findings}
          onNote={notes.start}
          onOpenNote={notes.revise}
          onExcerpt={pickExcerpt}
        />
      </div>
      <aside className="trace-aside">
        <ScrollRegion label="Details">
          <FindingsSection
            trace={trace}
            currentStep={() => evidence.current?.step()}
            onShow={(anchor) => evidence.current?.show(anchor)}
            refresh={refresh}
          />
          {above}
          <Checklist packet={trace.packet} criteria={criteria} grade={grade} />
          <NotesSection
            notes={trace.notes}
            onShow={(anchor) => evidence.current?.show(anchor)}
            onRevise={notes.revise}
          />
          {children}
        </ScrollRegion>
        <div>
          {error && (
            <div className="section">
              <Failure error={error} />
            </div>
          )}
          {openNote && (
            <NoteEditor
              note={openNote}
              revises={trace.notes.find((note) => note.own && note.id === openNote.id)}
              isResumed={openNote.anchor === resumed}
              notes={notes}
              onAttach={chooseImage}
            />
          )}
          <GradeForm
            {...submitting}
            grade={grade}
            trace={trace}
            compact={openNote !== null}
            onSubmit={submit}
          />
          <input
            ref={chooser}
            type="file"
            accept="image/png, image/jpeg, image/gif, image/webp"
            multiple
            hidden
            onChange={({ target }) => {
              notes.attach([...(target.files ?? [])])
              target.value = ''
            }}
          />
        </div>
      </aside>
    </div>
  )
}
