import { ChevronDown, X } from 'lucide-react'
import { type ReactNode, useRef, useState } from 'react'
import { MAX_NOTE_LENGTH, OUTCOME_LABELS, OUTCOMES } from '#shared/model/grade.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { OUTCOME_MEANINGS } from '#shared/text/counting.ts'
import { useCommands } from '../../app/commands.ts'
import { Button } from '../../ui/button.tsx'
import { Form } from '../../ui/field.tsx'
import { focusAtEnd } from '../../ui/focus-at-end.ts'
import { Key } from '../../ui/key.tsx'
import { Failure } from '../../ui/notice.tsx'
import { Picker } from '../../ui/picker.tsx'
import { GradeEffect } from './grade-effect.tsx'
import type { GradeEditing } from './use-grade.ts'

export interface Submitting {
  title: string
  /** The words on the button. */
  verb: string
  /** What the vault has done with it. */
  status: ReactNode
  error: Error | null
}

interface Props extends Submitting {
  grade: GradeEditing
  trace: TraceDetail & { blind?: boolean }
  /** While an anchored note needs the room. */
  compact: boolean
  onSubmit(): void
}

export function GradeForm({ grade, trace, compact, onSubmit, ...submitting }: Props): ReactNode {
  const { title, verb, status, error } = submitting
  const { draft, edit } = grade
  const [isPicking, setPicking] = useState(false)
  const [wasRefused, setRefused] = useState(false)
  const box = useRef<HTMLTextAreaElement>(null)
  const submit = (): void => (grade.latest().outcome ? onSubmit() : setRefused(true))
  useCommands('Grade', [
    ...OUTCOMES.map((outcome, index) => ({
      label: OUTCOME_LABELS[outcome],
      keys: [`Digit${index + 1}`],
      run: () => edit({ outcome }),
    })),
    { label: verb, keys: ['Mod+Enter'], whileTyping: true, run: submit },
    { label: 'Pick a failure reason', keys: ['KeyR'], run: () => setPicking(true) },
    { label: "Write the grade's note", keys: ['KeyW'], run: () => focusAtEnd(box.current) },
    {
      label: 'Note for the buyer, or internal',
      keys: ['KeyP'],
      run: () => edit({ forBuyer: !draft.forBuyer }),
    },
  ])
  const reasons = [...trace.failureReasons, null].map((failureReason) => ({
    label: failureReason ?? 'No failure reason',
    run: () => edit({ failureReason }),
  }))
  return (
    <Form className="grade-form stack" aria-label={title} onSubmit={submit}>
      <fieldset>
        <legend className="row">
          <span className="spacer">{title}</span>
          <span role="status" className="choice muted small">
            {wasRefused && !draft.outcome ? <strong className="bad">Pick an outcome first</strong> : status}
          </span>
        </legend>
        {OUTCOMES.map((outcome, index) => (
          <label key={outcome} className="choice">
            <input
              type="radio"
              name="outcome"
              aria-label={OUTCOME_LABELS[outcome]}
              aria-description={OUTCOME_MEANINGS[outcome]}
              checked={draft.outcome === outcome}
              onChange={() => edit({ outcome })}
            />
            <span className="spacer clip">
              {OUTCOME_LABELS[outcome]} <span className="muted small">{OUTCOME_MEANINGS[outcome]}</span>
            </span>
            <Key stroke={`Digit${index + 1}`} />
          </label>
        ))}
      </fieldset>
      {!compact && <GradeEffect trace={trace} draft={draft} />}
      {!compact && (
        <button
          type="button"
          className="button reason"
          aria-haspopup="dialog"
          onClick={() => setPicking(true)}
        >
          <span className={`clip spacer ${draft.failureReason ? '' : 'muted'}`}>
            {draft.failureReason ?? 'Failure reason'}
          </span>
          <ChevronDown />
          <Key stroke="KeyR" />
        </button>
      )}
      {draft.excerpt && (
        <div className="row">
          <q className="clip spacer" title={draft.excerpt}>
            {draft.excerpt}
          </q>
          <Button
            kind="quiet"
            icon={X}
            aria-label="Remove the excerpt"
            onClick={() => edit({ excerpt: null })}
          />
        </div>
      )}
      <div className="keyed">
        <textarea
          ref={box}
          aria-label="Note"
          className={compact ? 'compact' : undefined}
          placeholder={
            compact
              ? 'Note on the grade'
              : 'What did you see? It stays internal unless you mark it for the buyer.'
          }
          autoComplete="off"
          maxLength={MAX_NOTE_LENGTH}
          value={draft.note}
          onChange={(event) => edit({ note: event.target.value })}
          onKeyDown={(event) =>
            event.key === 'Escape' && !event.nativeEvent.isComposing && box.current?.blur()
          }
        />
        <Key stroke="KeyW" />
      </div>
      <Failure error={error ?? grade.error} />
      <div className="row">
        <label className="choice spacer">
          <input
            type="checkbox"
            checked={draft.forBuyer}
            onChange={(event) => edit({ forBuyer: event.target.checked })}
          />
          For the buyer
          <Key stroke="KeyP" />
        </label>
        <Button type="submit" kind="primary" aria-keyshortcuts="Control+Enter Meta+Enter">
          {verb}
          <Key stroke="Mod+Enter" />
        </Button>
      </div>
      {isPicking && (
        <Picker
          title="Failure reason"
          groups={[{ name: '', commands: reasons }]}
          onClose={() => setPicking(false)}
        />
      )}
    </Form>
  )
}
