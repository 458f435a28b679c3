import { Plus } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import type { Provider } from '#shared/api/providers.ts'
import { DEFAULT_MODEL_SETTINGS, type ModelSettings, setupOf } from '#shared/model/model-settings.ts'
import { counted, UNKNOWN } from '#shared/text/display.ts'
import { useJob } from '../../client/jobs.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ModelDialog } from './model-dialog.tsx'
import { ProviderDialog } from './provider-dialog.tsx'

export function ProvidersSection(): ReactNode {
  const listed = useCall('providers.list', {})
  const setOffline = useAction('providers.setOffline')
  const [adding, setAdding] = useState(false)
  return (
    <Card
      title="Providers"
      hint="A provider is called only when you start a run or a test."
      action={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a provider
        </Button>
      }
    >
      <Loaded query={listed}>
        {({ providers, offline }) => (
          <>
            {providers.length === 0 && (
              <p className="muted">Add a hosted or local server to run models on.</p>
            )}
            {providers.map((provider) => (
              <ProviderRow key={provider.name} provider={provider} />
            ))}
            <label className="choice">
              <input
                type="checkbox"
                checked={setOffline.isPending ? setOffline.variables.offline : offline}
                onChange={(event) => setOffline.mutate({ offline: event.target.checked })}
              />
              Offline: block runs and connection tests too
            </label>
          </>
        )}
      </Loaded>
      <Failure error={setOffline.error} />
      {adding && <ProviderDialog onClose={() => setAdding(false)} />}
    </Card>
  )
}

function ProviderRow({ provider }: { provider: Provider }): ReactNode {
  const test = useJob('providers.test')
  const [editing, setEditing] = useState(false)
  // An earlier test says nothing of a connection that has changed since.
  useEffect(test.reset, [JSON.stringify({ ...provider, models: null })])
  const [model, setModel] = useState<{ id: string | null; settings: ModelSettings } | null>(null)
  const key = provider.keyEnv
    ? `key in ${provider.keyEnv}`
    : provider.hasStoredKey
      ? 'key in the vault'
      : 'no key'
  const models = Object.entries(provider.models)
  return (
    <section className="ledger-row stack" aria-label={`Provider ${provider.name}`}>
      <div className="row">
        <div className="spacer clip">
          <div className="row">
            <strong className="clip">{provider.name}</strong>
            <span className={`badge ${provider.allowHoldout ? 'warn' : ''}`}>
              {provider.allowHoldout ? 'May see holdouts' : 'Public tasks only'}
            </span>
          </div>
          <p className="muted small clip">
            {provider.kind}, {provider.baseUrl}, {key}
          </p>
        </div>
        <Button disabled={test.isPending} onClick={() => test.mutate({ name: provider.name })}>
          Test
        </Button>
        <Button onClick={() => setModel({ id: null, settings: DEFAULT_MODEL_SETTINGS })}>Add a model</Button>
        <Button onClick={() => setEditing(true)}>Edit</Button>
      </div>
      {test.isPending && <JobProgress tracked={test.tracked} label="Connecting" />}
      <Failure error={test.error} />
      {test.data && (
        <Notice tone="good">
          Connected. It lists {counted(test.data.models.length, 'model')}, which "Add a model" now offers.
        </Notice>
      )}
      {models.length > 0 && (
        <table className="table wrap">
          <thead>
            <tr>
              <th>Model</th>
              <th>Set-up</th>
              <th>Class</th>
              {['$ in / out, a million', 'Time-out', 'At once'].map((name) => (
                <th key={name} className="figure">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {models.map(([id, settings]) => (
              <tr key={id}>
                <td>
                  <button type="button" className="link" onClick={() => setModel({ id, settings })}>
                    {id}
                  </button>
                </td>
                <td className="muted">{[settings.id, setupOf(settings)].filter(Boolean).join(', ')}</td>
                <td className="muted">{settings.class ?? UNKNOWN}</td>
                <td className="figure">
                  {settings.inputPrice ?? UNKNOWN} / {settings.outputPrice ?? UNKNOWN}
                </td>
                <td className="figure">{settings.timeoutSeconds} s</td>
                <td className="figure">{settings.concurrency ?? 'Any'}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {editing && <ProviderDialog provider={provider} onClose={() => setEditing(false)} />}
      {model && (
        <ModelDialog
          provider={provider}
          {...model}
          offered={test.data?.models ?? []}
          onClose={() => setModel(null)}
        />
      )}
    </section>
  )
}
