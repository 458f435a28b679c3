import { Plus, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { nextVersion } from '#shared/model/next-version.ts'
import { openSuite } from '../../../app/navigation.ts'
import { useAction } from '../../../client/queries.ts'
import { Button } from '../../../ui/button.tsx'
import { Dialog } from '../../../ui/dialog.tsx'
import { Form, TextField } from '../../../ui/field.tsx'
import { Failure, Notice } from '../../../ui/notice.tsx'

/** Edits a suite's title, version and rubric, or, without a suite, creates one. */
export function SuiteFormDialog({ suite, onClose }: { suite?: SuiteSummary; onClose(): void }): ReactNode {
  const [id, setId] = useState(suite?.id ?? '')
  const [title, setTitle] = useState(suite?.title ?? '')
  const [version, setVersion] = useState(suite?.seal ? nextVersion(suite.version) : (suite?.version ?? '1'))
  const [rubric, setRubric] = useState(
    Object.entries(suite?.rubric ?? {}).map(([name, weight]) => ({ name, weight: String(weight) })),
  )
  const save = useAction('suites.save')
  const names = rubric.map(({ name }) => name.trim())
  const repeated = names.find((name, index) => name && names.indexOf(name) < index)
  const submit = (): void => {
    const weights = Object.fromEntries(rubric.map(({ name, weight }) => [name, Number(weight)]))
    const onSuccess = (): void => {
      onClose()
      if (!suite) openSuite(id, { name: 'tasks' })
    }
    save.mutate({ suite: id, isNew: !suite, title: title || id, version, rubric: weights }, { onSuccess })
  }
  const description = suite?.seal
    ? `Version ${suite.version} is sealed, so saving starts a new version, whose tasks and rubric can change.`
    : 'A suite is a versioned set of tasks with a rubric.'
  return (
    <Dialog title={suite ? 'Version and rubric' : 'New suite'} description={description} onClose={onClose}>
      <Form onSubmit={submit}>
        <div className="columns">
          <TextField
            label="Id"
            required
            autoFocus={!suite}
            disabled={suite !== undefined}
            value={id}
            onChange={setId}
            placeholder="support-bot"
          />
          <TextField label="Title" value={title} onChange={setTitle} />
          <TextField label="Version" required value={version} onChange={setVersion} />
        </div>
        <div>
          <h3>Rubric</h3>
          <p className="muted small">
            Components share a task's 100 points by weight. Without any, each check's own weight decides.
          </p>
        </div>
        {[...rubric.entries()].map(([index, { name, weight }]) => (
          <div key={index} className="row">
            <input
              aria-label={`Component ${index + 1}`}
              required
              autoComplete="off"
              placeholder="Component"
              value={name}
              onChange={(event) => setRubric(rubric.with(index, { name: event.target.value, weight }))}
            />
            <input
              aria-label={`Weight ${index + 1}`}
              required
              type="number"
              step="any"
              min={0}
              style={{ width: 100 }}
              value={weight}
              onChange={(event) => setRubric(rubric.with(index, { name, weight: event.target.value }))}
            />
            <Button
              kind="quiet"
              icon={X}
              aria-label={`Remove component ${index + 1}`}
              onClick={() => setRubric(rubric.toSpliced(index, 1))}
            />
          </div>
        ))}
        {repeated && <Notice tone="bad">Two components are named {repeated}. Rename or remove one.</Notice>}
        <Failure error={save.error} />
        <div className="row">
          <Button icon={Plus} onClick={() => setRubric([...rubric, { name: '', weight: '1' }])}>
            Add a component
          </Button>
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={repeated !== undefined}>
            {suite ? 'Save' : 'Create suite'}
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
