import { type ReactNode, useState } from 'react'
import type { Selection } from '#shared/api/comparisons.ts'
import { counted, showTime } from '#shared/text/display.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'

const SPLIT_CHOICES = [
  ['', 'All'],
  ['holdout', 'Holdouts'],
  ['public', 'Public tasks'],
] as const

interface Props {
  suite: string
  saved: Selection
  onClose(): void
}

export function SelectionDialog({ suite, saved, onClose }: Props): ReactNode {
  const [only, setOnly] = useState(saved)
  const edit = (change: Selection): void => setOnly({ ...only, ...change })
  const candidates = useCall('suites.candidates', { suite })
  const runs = useCall('runs.list', { suite }).data?.filter(({ models }) => models.length > 0) ?? []
  const save = useAction('suites.saveSelection')
  const keep = (chosen: Selection): void => save.mutate({ suite, only: chosen }, { onSuccess: onClose })
  return (
    <Dialog
      title="Choose the comparison"
      description="The leaderboard, the controls and the next brief all follow it. A brief says how much was left out."
      onClose={onClose}
    >
      <Form onSubmit={() => keep(only)}>
        <Loaded query={candidates}>
          {(all) => (
            <Choices
              legend="Models"
              options={all.map(({ model, traces }) => [model, model, counted(traces, 'trace')])}
              chosen={only.models}
              onChange={(models) => edit({ models })}
            />
          )}
        </Loaded>
        {runs.length > 0 && (
          <Choices
            legend="Runs"
            options={runs.map(({ run, models, traces, createdAt }) => [
              run,
              `Run ${run}: ${models.join(', ')}`,
              `${counted(traces, 'trace')}, ${showTime(createdAt).slice(0, 10)}`,
            ])}
            chosen={only.runs}
            onChange={(chosen) => edit({ runs: chosen })}
          />
        )}
        {only.runs && (
          <p className="muted small">Imported traces belong to no run, so they are left out too.</p>
        )}
        <div className="columns">
          <SelectField
            label="Tasks"
            value={only.split ?? ''}
            options={SPLIT_CHOICES}
            onChange={(split) => edit({ split: split || undefined })}
          />
          <TextField
            type="date"
            label="Attempts since"
            value={only.since ?? ''}
            onChange={(since) => edit({ since: since || undefined })}
          />
        </div>
        <label className="choice">
          <input
            type="checkbox"
            checked={only.shared ?? false}
            onChange={(event) => edit({ shared: event.target.checked || undefined })}
          />
          Only the tasks that every model was set
        </label>
        <Failure error={save.error} />
        <div className="row end">
          <Button onClick={() => keep({})}>Compare everything</Button>
          <Button
            type="submit"
            kind="primary"
            disabled={only.models?.length === 0 || only.runs?.length === 0}
          >
            Compare these
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}

interface ChoicesProps<Value> {
  legend: string
  options: [value: Value, label: string, detail: string][]
  /** `undefined` takes all of them, and any that come later. */
  chosen: Value[] | undefined
  onChange(chosen: Value[] | undefined): void
}

function Choices<Value extends string | number>({
  legend,
  options,
  chosen,
  onChange,
}: ChoicesProps<Value>): ReactNode {
  const all = options.map(([value]) => value)
  const toggle = (toggled: Value): void => {
    const next = all.filter((value) => (chosen ?? all).includes(value) !== (value === toggled))
    onChange(next.length === all.length ? undefined : next)
  }
  return (
    <fieldset className="selection-choices">
      <legend>{legend}</legend>
      {options.map(([value, label, detail]) => (
        <label key={value} className="choice">
          <input type="checkbox" checked={(chosen ?? all).includes(value)} onChange={() => toggle(value)} />
          <span className="spacer clip">{label}</span>
          <span className="muted small figure">{detail}</span>
        </label>
      ))}
    </fieldset>
  )
}
