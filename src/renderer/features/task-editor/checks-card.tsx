import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { CheckForm } from '#shared/api/tasks.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { AreaField, SelectField, TextField } from '../../ui/field.tsx'
import { type CheckFields, newCheck } from './task-form.ts'
import type { TaskEditing } from './use-task-form.ts'

interface Choices {
  forms: CheckForm[]
  components: string[]
}

export function ChecksCard({ form: { checks }, edit, ...choices }: TaskEditing & Choices): ReactNode {
  return (
    <Card
      title="Checks"
      hint="They share 100 points by weight."
      action={
        <Button icon={Plus} onClick={() => edit({ checks: [...checks, newCheck()] })}>
          Add a check
        </Button>
      }
    >
      {checks.length === 0 && (
        <p className="muted">This task has no checks, so only an import can score it.</p>
      )}
      {[...checks.entries()].map(([index, check]) => (
        <fieldset key={index} className="ledger-row row top" aria-label={`Check ${index + 1}`}>
          <Fields
            check={check}
            {...choices}
            onChange={(change) => edit({ checks: checks.with(index, { ...check, ...change }) })}
          />
          <Button
            kind="quiet"
            icon={X}
            aria-label={`Remove check ${index + 1}`}
            onClick={() => edit({ checks: checks.toSpliced(index, 1) })}
          />
        </fieldset>
      ))}
    </Card>
  )
}

function Fields({
  check,
  forms,
  components,
  onChange,
}: Choices & { check: CheckFields; onChange(change: CheckFields): void }): ReactNode {
  const bind = (name: string): { value: string; onChange(value: string): void } => ({
    value: check[name] ?? '',
    onChange: (value) => onChange({ [name]: value }),
  })
  const fields = forms.find(({ type }) => type === check.type)?.fields ?? []
  return (
    <div className="check-fields spacer">
      <SelectField label="Type" {...bind('type')} options={forms.map(({ type, label }) => [type, label])} />
      {fields.map(({ name, label, kind }) =>
        kind === 'flag' ? (
          <label key={name} className="choice">
            <input
              type="checkbox"
              checked={check[name] === 'true'}
              onChange={(event) => onChange({ [name]: String(event.target.checked) })}
            />
            {label}
          </label>
        ) : kind === 'number' ? (
          <TextField key={name} label={label} inputMode="decimal" {...bind(name)} />
        ) : (
          <AreaField key={name} label={label} className="one-line" {...bind(name)} />
        ),
      )}
      <TextField label="Weight" inputMode="decimal" {...bind('weight')} />
      {components.length > 0 && (
        <SelectField
          label="Component"
          {...bind('component')}
          options={['', ...components].map((name) => [name, name || 'None'])}
        />
      )}
    </div>
  )
}
