import { type ReactNode, useState } from 'react'
import type { ModelSettings } from '#shared/model/model-settings.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, NumberField, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  provider: string
  /** `null` for a model that is being added. */
  id: string | null
  settings: ModelSettings
  /** What the last connection test listed. */
  offered: string[]
  onClose(): void
}

export function ModelDialog({ provider, id, settings: initial, offered, onClose }: Props): ReactNode {
  const [model, setModel] = useState(id ?? (offered.length === 1 ? offered[0] : null) ?? '')
  const [settings, setSettings] = useState(initial)
  const save = useAction('providers.setModel')
  const change = (part: Partial<ModelSettings>): void => setSettings({ ...settings, ...part })
  const store = (next: ModelSettings | null): void =>
    save.mutate({ name: provider, model, settings: next }, { onSuccess: onClose })
  return (
    <Dialog
      title={id ? `${provider}/${id}` : `Add a model to ${provider}`}
      description="Prices are US dollars for a million tokens. Without them, costs show as unknown."
      onClose={onClose}
    >
      <Form onSubmit={() => store(settings)}>
        <div className="columns">
          <TextField
            label="Model id"
            required
            list="offered-models"
            autoFocus={id === null}
            disabled={id !== null}
            value={model}
            onChange={setModel}
          />
          <TextField
            label="Class"
            placeholder="frontier, mid, local…"
            value={settings.class ?? ''}
            onChange={(label) => change({ class: label || null })}
          />
        </div>
        <datalist id="offered-models">
          {offered.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
        <div className="columns">
          <NumberField
            label="Input price"
            initial={initial.inputPrice}
            onChange={(inputPrice) => change({ inputPrice })}
          />
          <NumberField
            label="Cached price"
            placeholder="As input"
            initial={initial.cachedPrice}
            onChange={(cachedPrice) => change({ cachedPrice })}
          />
          <NumberField
            label="Output price"
            initial={initial.outputPrice}
            onChange={(outputPrice) => change({ outputPrice })}
          />
        </div>
        <div className="columns">
          <NumberField
            label="Time-out in seconds"
            required
            initial={initial.timeoutSeconds}
            onChange={(seconds) => change({ timeoutSeconds: seconds ?? 0 })}
          />
          <NumberField
            label="Most calls at once"
            placeholder="No limit of its own"
            initial={initial.concurrency}
            onChange={(concurrency) => change({ concurrency })}
          />
        </div>
        <label className="choice">
          <input
            type="checkbox"
            checked={settings.stream}
            onChange={(event) => change({ stream: event.target.checked })}
          />
          Stream its responses, which keeps a slow call's connection alive
        </label>
        <Failure error={save.error} />
        <div className="row">
          {id !== null && <Button onClick={() => store(null)}>Remove</Button>}
          <span className="spacer" />
          <Button type="submit" kind="primary">
            Save model
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
