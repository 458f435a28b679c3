import type { ReactNode } from 'react'
import { AreaField, TextField } from '../../ui/field.tsx'
import { Term } from '../../ui/glossary.tsx'
import { newCheck, type TaskForm } from './task-form.ts'
import type { TaskEditing } from './use-task-form.ts'
/** Whether the two fields would show all of it. */
export function isOneLine({ id, text, pins, checks, addFiles, coding }: TaskForm): boolean {
  const { prompt: _, replaces: __, split, ...rest } = text
  const [check] = checks
  return (
    checks.length === 1 &&
    check?.type === 'contains' &&
    split === 'holdout' &&
    !(id || coding || addFiles.length > 0 || Object.values({ ...rest, ...pins }).some(Boolean))
  )
}

export function OneLineTask({ form, edit, onAdvanced }: TaskEditing & { onAdvanced(): void }): ReactNode {
  const [check = newCheck()] = form.checks
  return (
    <div className="page narrow stack loose">
      <AreaField
        label="Prompt"
        hint="Sent to the model as written."
        value={form.text.prompt ?? ''}
        onChange={(prompt) => edit({ text: { ...form.text, prompt } })}
      />
      <TextField
        label="A right answer contains"
        hint="In capitals or not."
        value={check.value ?? ''}
        onChange={(value) => edit({ checks: [{ ...check, value, ignoreCase: 'true' }] })}
      />
      <p className="muted">
        It will be a <Term of="holdout">holdout</Term>.{' '}
        <button type="button" className="link" onClick={onAdvanced}>
          Advanced
        </button>{' '}
        has its id, other checks, files and labels.
      </p>
    </div>
  )
}
