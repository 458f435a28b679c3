import { Plus, X } from 'lucide-react'
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { isRecord, type Json } from '#shared/model/json.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { TextEditor } from '../../editor/text-editor.tsx'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'
import type { TaskForm } from './task-form.ts'
import type { TaskEditing } from './use-task-form.ts'

export const NEW_CODING_TASK: Partial<TaskForm> = {
  coding: { kind: 'repository', grade: '' },
  checks: [{ type: 'tests', weight: '1', names: '[]' }],
  samples: [],
  addFiles: [],
}

const COMMANDS = [
  ['test', 'What the model is told to try its work with'],
  ['grade', 'What runs the tests at grading'],
] as const
const MOST_LISTED = 500

export function CommandsCard({ form, edit }: TaskEditing): ReactNode {
  const coding = form.coding as Record<string, Json>
  const commands = COMMANDS.filter(
    ([name]) => coding.kind !== (name === 'test' ? 'phased' : 'reconstruction'),
  )
  const { test, grade, ...others } = coding
  const [isBroken, setBroken] = useState(false)
  const change = (text: string): void => {
    const settings = objectIn(text)
    setBroken(!settings)
    if (settings) edit({ coding: JSON.parse(JSON.stringify({ ...settings, test, grade })) })
  }
  return (
    <Card title="Commands" hint="They run in the sandbox.">
      {commands.map(([name, label]) => (
        <TextField
          key={name}
          label={label}
          value={String(coding[name] ?? '')}
          onChange={(command) =>
            edit({ coding: JSON.parse(JSON.stringify({ ...coding, [name]: command || undefined })) })
          }
        />
      ))}
      <details>
        <summary>Reports, limits, dependencies and protected paths</summary>
        <TextEditor
          label="Settings, as JSON"
          initial={JSON.stringify(others, null, 2)}
          lines={14}
          isCode
          onChange={change}
        />
        {isBroken && (
          <Notice tone="bad">
            This is not a JSON object yet, so saving would keep the last one that was.
          </Notice>
        )}
      </details>
    </Card>
  )
}

function objectIn(text: string): Record<string, unknown> | null {
  try {
    const value: unknown = JSON.parse(text)
    return isRecord(value) ? value : null
  } catch {
    return null
  }
}

export function CodeFilesCard({ form, edit, suite }: TaskEditing & { suite: string }): ReactNode {
  const edited = form.editFiles ?? {}
  const all = [...new Set([...form.files, ...Object.keys(edited)])]
  // The tests and solutions come before the snapshot, which may have thousands of files.
  const paths = all.toSorted(
    (a, b) => Number(a.startsWith('repo/')) - Number(b.startsWith('repo/')) || a.localeCompare(b),
  )
  const [chosen, setChosen] = useState('')
  const [typed, setTyped] = useState('')
  const path = paths.includes(chosen) ? chosen : paths[0]
  const open = (): void => {
    if (!paths.includes(typed)) edit({ editFiles: { ...edited, [typed]: '' } })
    setChosen(typed)
    setTyped('')
  }
  const remove = (): void => {
    const { [path ?? '']: _, ...others } = edited
    edit({ files: form.files.filter((each) => each !== path), editFiles: others })
  }
  return (
    <Card
      title="Files"
      hint="A model sees only repo/. Tests go in hidden/, and the solution in solution/ or solution.patch."
    >
      {path !== undefined && (
        <>
          <div className="row bottom">
            <div className="spacer">
              <SelectField
                label="File"
                value={path}
                onChange={setChosen}
                options={[...new Set([...paths.slice(0, MOST_LISTED), path])].map((each) => [
                  each,
                  each in edited ? `${each} (edited)` : each,
                ])}
              />
            </div>
            <Button icon={X} onClick={remove}>
              Remove
            </Button>
          </div>
          <FileText
            key={path}
            suite={suite}
            task={form.id}
            path={path}
            typed={edited[path]}
            onChange={(text) => edit({ editFiles: { ...edited, [path]: text } })}
          />
        </>
      )}
      <Form className="row bottom" onSubmit={open}>
        <div className="spacer">
          <TextField
            label="Open or create by path"
            required
            placeholder="hidden/test/new.test.js"
            value={typed}
            onChange={setTyped}
          />
        </div>
        <Button type="submit" icon={Plus}>
          Open
        </Button>
      </Form>
      <PathField
        label="Take files from a folder, on saving"
        required={false}
        placeholder="A project, or a folder with repo/, hidden/ and solution/"
        value={form.addFolder ?? ''}
        onChange={(addFolder) => edit({ addFolder })}
      />
    </Card>
  )
}

interface FileProps {
  suite: string
  task: string
  path: string
  typed: string | undefined
  onChange(text: string): void
}

function FileText({ typed, onChange, ...file }: FileProps): ReactNode {
  const [first] = useState(typed)
  const stored = useCall('tasks.file', file, { enabled: first === undefined, fresh: true })
  const editor = (text: string | null): ReactNode =>
    text === null ? (
      <p className="muted">It is not text in UTF-8, so it can't be edited here.</p>
    ) : (
      <TextEditor label="File text" initial={text} lines={18} isCode onChange={onChange} />
    )
  return first === undefined ? <Loaded query={stored}>{editor}</Loaded> : editor(first)
}

export function PromptDrafter({ form, edit, suite }: TaskEditing & { suite: string }): ReactNode {
  const providers = useCall('providers.list', {}).data?.providers ?? []
  const models = providers
    .filter(({ allowHoldout }) => allowHoldout || form.text.split === 'public')
    .flatMap(({ name, models: own }) => Object.keys(own).map((model) => `${name}/${model}`))
  const [chosen, setChosen] = useState('')
  const job = useJob('tasks.draftPrompt')
  const model = chosen || models[0]
  const take = useEffectEvent((prompt: string) =>
    edit({ text: { ...form.text, prompt }, promptDrafts: (form.promptDrafts ?? 0) + 1 }),
  )
  useEffect(() => job.data && take(job.data.prompt), [job.data])
  if (!model) return null
  return (
    <>
      <div className="row bottom">
        <SelectField
          label="Have a model write it from the solution"
          value={model}
          onChange={setChosen}
          options={models.map((each) => [each, each])}
        />
        <Button disabled={job.isPending} onClick={() => job.mutate({ suite, task: form.id, model })}>
          Send the solution and tests
        </Button>
      </div>
      {job.isPending && <JobProgress tracked={job.tracked} label={`Asking ${model}`} />}
      <Failure error={job.error} />
    </>
  )
}
