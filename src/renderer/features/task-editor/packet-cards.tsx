import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { DRAWN_FROM_LABELS, PROSE_FIELDS, RETIREMENT_STATUSES } from '#shared/model/task.ts'
import { TextEditor } from '../../editor/text-editor.tsx'
import { Advanced } from '../../ui/advanced.tsx'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { AreaField, Field, Form, SelectField, TextField } from '../../ui/field.tsx'
import { Term } from '../../ui/glossary.tsx'
import { PathField } from '../../ui/path-field.tsx'
import type { TaskEditing } from './use-task-form.ts'

function bind(
  { form, edit }: TaskEditing,
  name: string,
  group: 'text' | 'pins' = 'text',
): { value: string; onChange(value: string): void } {
  return {
    value: form[group][name] ?? '',
    onChange: (value) => edit({ [group]: { ...form[group], [name]: value } }),
  }
}

export function PromptCard({ children, ...editing }: TaskEditing & { children?: ReactNode }): ReactNode {
  const { form, edit } = editing
  const prompt = bind(editing, 'prompt')
  return (
    <Card title="Prompt" hint="Sent to the model as written.">
      <div className="columns">
        <TextField
          label="Task id"
          value={form.id}
          disabled={form.after !== null}
          autoFocus={form.after === null}
          onChange={(id) => edit({ id })}
        />
        <TextField label="Title" {...bind(editing, 'title')} />
        <SelectField
          label="Split"
          {...bind(editing, 'split')}
          options={[
            ['holdout', 'Holdout'],
            ['public', 'Public'],
          ]}
        />
      </div>
      <Field label="Prompt">
        {() => (
          <TextEditor
            key={form.promptDrafts}
            label="Prompt text"
            initial={prompt.value}
            lines={7}
            onChange={prompt.onChange}
          />
        )}
      </Field>
      {children}
    </Card>
  )
}

export function GuidanceCard(editing: TaskEditing): ReactNode {
  return (
    <Card title="For reviewers" hint="Never sent to the model.">
      <div className="tiles">
        {PROSE_FIELDS.map(([field, label]) => (
          <AreaField key={field} label={label} {...bind(editing, field)} />
        ))}
      </div>
      <AreaField
        label="Expected evidence"
        hint="One item on each line."
        {...bind(editing, 'expectedEvidence')}
      />
    </Card>
  )
}

const LABEL_ROWS: [name: string, label: string][][] = [
  [
    ['domain', 'Domain'],
    ['category', 'Category'],
    ['difficulty', 'Difficulty'],
  ],
  [
    ['source', 'Source'],
    ['replaces', 'Replaces the task'],
    ['publicTitle', 'Public title'],
  ],
]

const PINS = {
  model: 'Pinned model',
  revision: 'Revision',
  seed: 'Seed',
  temperature: 'Temperature',
  tokenBudget: 'Token budget',
}

export function LabelsCard(editing: TaskEditing): ReactNode {
  const retirement = bind(editing, 'retirementStatus')
  const statuses = new Set(['', ...RETIREMENT_STATUSES, retirement.value])
  return (
    <Card title="Labels" hint="Outsiders may see a holdout's domain, difficulty and public title.">
      {LABEL_ROWS.map((row) => (
        <div key={row[0]?.[0]} className="columns">
          {row.map(([name, label]) => (
            <TextField key={name} label={label} {...bind(editing, name)} />
          ))}
        </div>
      ))}
      <div className="columns">
        <SelectField
          label="Retirement"
          {...retirement}
          options={[...statuses].map((status) => [status, status || 'Not stated'])}
        />
        <SelectField
          label="Drawn from"
          {...bind(editing, 'drawnFrom')}
          options={[['', 'Not stated'], ...Object.entries(DRAWN_FROM_LABELS)]}
        />
        <TextField label="Pass mark" placeholder="100" {...bind(editing, 'passMark')} />
      </div>
      <Advanced isUsed={editing.form.reference || Object.values(editing.form.pins).some(Boolean)}>
        <h3>
          <Term of="pin">Pins</Term>
        </h3>
        <div className="columns">
          {Object.entries(PINS).map(([name, label]) => (
            <TextField key={name} label={label} {...bind(editing, name, 'pins')} />
          ))}
        </div>
        <label className="choice">
          <input
            type="checkbox"
            checked={editing.form.reference}
            onChange={(event) => editing.edit({ reference: event.target.checked })}
          />
          A reference task: once saved, it can be copied but never edited
        </label>
      </Advanced>
    </Card>
  )
}

export function FilesCard({ form, edit }: TaskEditing): ReactNode {
  const [path, setPath] = useState('')
  const add = (): void => {
    edit({ addFiles: [...new Set([...form.addFiles, path])] })
    setPath('')
  }
  return (
    <Card title="Files" hint="Copied into the vault on saving.">
      {(['files', 'addFiles'] as const).flatMap((list) =>
        form[list].map((file) => (
          <div key={list + file} className="row">
            <code className="clip spacer">{file}</code>
            <Button
              kind="quiet"
              icon={X}
              aria-label={`Remove ${file}`}
              onClick={() => edit({ [list]: form[list].filter((each) => each !== file) })}
            />
          </div>
        )),
      )}
      <Form className="row bottom" onSubmit={add}>
        <div className="spacer">
          <PathField label="A file to give the model" kind="files" value={path} onChange={setPath} />
        </div>
        <Button type="submit" icon={Plus}>
          Add the file
        </Button>
      </Form>
    </Card>
  )
}
