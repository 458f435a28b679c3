import { type ReactNode, useState } from 'react'
import type { Provider } from '#shared/api/providers.ts'
import type { ModelSettings } from '#shared/model/model-settings.ts'
import { EFFORTS, type Effort } from '#shared/model/model-settings.ts'
import { readParams } from '#shared/text/request-fields.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { AreaField, Form, NumberField, SelectField, TextField } from '../../ui/field.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  provider: Provider
  /** `null` for a model that is being added. */
  id: string | null
  settings: ModelSettings
  /** What the last connection test listed. */
  offered: string[]
  onClose(): void
}

export function ModelDialog({
  provider: { name: provider, models },
  id,
  settings: initial,
  offered,
  onClose,
}: Props): ReactNode {
  const [model, setModel] = useState(id ?? (offered.length === 1 ? offered[0] : null) ?? '')
  const [settings, setSettings] = useState(initial)
  const [params, setParams] = useState(
    Object.entries(initial.params)
      .map(([key, value]) => `${key}=${JSON.stringify(value)}`)
      .join('\n'),
  )
  const readAs = readParams(params.split('\n'))
  const isTaken = id === null && Object.hasOwn(models, model.trim())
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
      <Form onSubmit={() => typeof readAs !== 'string' && !isTaken && store({ ...settings, params: readAs })}>
        <div className="columns">
          <TextField
            label="Model id"
            required
            list="offered-models"
            autoFocus={id === null}
            disabled={id !== null}
            value={model}
            onChange={setModel}
            hint={isTaken && 'That name is taken.'}
          />
          <TextField
            label="Id at the provider"
            placeholder="The same"
            list="offered-models"
            value={settings.id ?? ''}
            onChange={(own) => change({ id: own.trim() || null })}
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
          <SelectField<Effort | ''>
            label="Reasoning effort"
            value={settings.effort ?? ''}
            options={[['', "The provider's default"], ...EFFORTS.map((level) => [level, level] as const)]}
            onChange={(effort) => change({ effort: effort || null })}
          />
          <NumberField
            label="Output cap, in tokens"
            placeholder="None of its own"
            initial={initial.maxOutput}
            onChange={(maxOutput) => change({ maxOutput })}
          />
        </div>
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
            label="Cache write price"
            placeholder="1.25 × input"
            initial={initial.cacheWritePrice}
            onChange={(cacheWritePrice) => change({ cacheWritePrice })}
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
        <AreaField
          className="two-lines"
          label="Further fields of each request"
          placeholder="KEY=JSON, one on each line, such as top_p=0.9"
          value={params}
          mistake={typeof readAs === 'string' ? readAs : undefined}
          onChange={setParams}
        />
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
          {id !== null && (
            <ConfirmButton
              question={`Remove ${id}?`}
              effect="Its prices and settings are deleted. Its traces stay."
              verb="Remove the model"
              onConfirm={() => store(null)}
            >
              Remove
            </ConfirmButton>
          )}
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={isTaken}>
            Save model
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
