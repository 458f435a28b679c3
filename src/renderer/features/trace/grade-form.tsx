import { Check } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import { MAX_NOTE_LENGTH, OUTCOME_LABELS, OUTCOMES } from '#shared/grade.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { Button } from '../../ui/button.tsx'
import { Form } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'
import { useGrade } from './use-grade.ts'

export function GradeForm({ trace, owner }: { trace: TraceDetail; owner: string }): ReactNode {
  const { draft, state, error, edit, save } = useGrade(trace, owner)
  const saveOnChord = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) save()
  }
  return (
    <Form
      className="grade-form section stack"
      aria-label="Your grade"
      onSubmit={save}
      onKeyDown={saveOnChord}
    >
      <fieldset>
        <legend>Your grade</legend>
        {OUTCOMES.map((outcome) => (
          <label key={outcome} className="choice">
            <input
              type="radio"
              name="outcome"
              checked={draft.outcome === outcome}
              onChange={() => edit({ outcome })}
            />
            {OUTCOME_LABELS[outcome]}
          </label>
        ))}
      </fieldset>
      <textarea
        aria-label="Note"
        placeholder="What did you see? A note stays internal unless you mark it for the buyer."
        autoComplete="off"
        maxLength={MAX_NOTE_LENGTH}
        value={draft.note}
        onChange={(event) => edit({ note: event.target.value })}
      />
      <Failure error={error} />
      <div className="row">
        <label className="choice spacer">
          <input
            type="checkbox"
            checked={draft.forBuyer}
            onChange={(event) => edit({ forBuyer: event.target.checked })}
          />
          For the buyer
        </label>
        <span role="status" className={`choice ${state === 'saved' ? 'good' : 'muted'}`}>
          {state === 'saved' && <Check />}
          {
            {
              blank: '',
              edited: draft.outcome ? 'Draft' : 'Pick an outcome',
              saving: 'Saving…',
              saved: 'Saved',
            }[state]
          }
        </span>
        <Button
          type="submit"
          kind="primary"
          title="Ctrl+Enter"
          disabled={state !== 'edited' || !draft.outcome}
        >
          Save
        </Button>
      </div>
    </Form>
  )
}
