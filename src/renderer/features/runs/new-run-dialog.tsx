import { type ReactNode, useState } from 'react'
import type { Input } from '#shared/api/index.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { isAttemptCount, MOST_ATTEMPTS, seedsUpTo } from '#shared/model/attempts.ts'
import type { Split } from '#shared/model/task.ts'
import { entriesOf } from '#shared/text/agent-entries.ts'
import { estimateSummary } from '#shared/text/run-summaries.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, NumberField, SelectField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ModelChoices, useKnownModels } from '../providers/model-choices.tsx'
import { execute } from './execution.ts'

export function NewRunDialog({ suite, onClose }: { suite: SuiteSummary; onClose(): void }): ReactNode {
  const known = useKnownModels()
  const entries = (useCall('agents.list', {}).data ?? []).flatMap(entriesOf)
  const [missing, setMissing] = useState(false)
  const [models, setModels] = useState<string[]>([])
  const [judge, setJudge] = useState('')
  const [split, setSplit] = useState<Split | ''>('')
  const [attempts, setAttempts] = useState<number | null>(1)
  const isCount = isAttemptCount(attempts ?? 1)
  const [concurrency, setConcurrency] = useState<number | null>(null)
  const [capUsd, setCapUsd] = useState<number | null>(null)
  const plan: Input<'runs.create'> = {
    suite: suite.id,
    models,
    missing,
    judge: judge || undefined,
    split: split || undefined,
    seeds: isCount && attempts !== null && attempts > 1 ? seedsUpTo(attempts) : undefined,
    concurrency: concurrency ?? undefined,
    capUsd: capUsd ?? undefined,
  }
  const enabled = isCount && (models.length > 0 || judge !== '')
  const estimate = useCall('runs.estimate', plan, { enabled, fresh: true })
  const create = useAction('runs.create')
  const onSuccess = ({ run }: { run: number }): void => {
    void execute({ run })
    onClose()
  }
  return (
    <Dialog
      title="New run"
      description="Tick the models or agents to run. With only a judge, it decides the checks that await one in stored traces."
      onClose={onClose}
    >
      <Form onSubmit={() => create.mutate(plan, { onSuccess })}>
        <ModelChoices label="Models" offered={[...known, ...entries]} chosen={models} onChange={setModels} />
        <div className="columns">
          <SelectField
            label="Tasks"
            value={split}
            onChange={setSplit}
            options={[
              ['', 'All'],
              ['public', 'Public only'],
              ['holdout', 'Holdouts only'],
            ]}
          />
          <SelectField
            label="Judge"
            value={judge}
            onChange={setJudge}
            options={['', ...known].map((model) => [model, model || 'None'])}
          />
        </div>
        <div className="columns">
          <NumberField label="Attempts per task" initial={1} onChange={setAttempts} />
          <NumberField label="Calls at once" placeholder="4 to 16" initial={null} onChange={setConcurrency} />
          <NumberField label="Spending cap, in $" placeholder="None" initial={null} onChange={setCapUsd} />
        </div>
        <label className="choice">
          <input type="checkbox" checked={missing} onChange={({ target }) => setMissing(target.checked)} />
          Only what has no usable trace yet
        </label>
        {!isCount && (
          <Notice tone="bad">Attempts per task is a whole number from 1 to {MOST_ATTEMPTS}.</Notice>
        )}
        {isCount && estimate.data && (
          <Notice>{[estimateSummary(estimate.data), ...estimate.data.warnings].join('\n')}</Notice>
        )}
        {estimate.data?.obstacles.map(inWindowWords).map((obstacle) => (
          <Notice key={obstacle} tone="bad">
            {obstacle}
          </Notice>
        ))}
        <Failure error={estimate.error ?? create.error} />
        <div className="row end">
          <Button
            type="submit"
            kind="primary"
            disabled={!isCount || estimate.data?.obstacles.length !== 0 || create.isPending}
          >
            Start the run
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
