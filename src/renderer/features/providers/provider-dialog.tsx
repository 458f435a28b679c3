import { type ReactNode, useState } from 'react'
import type { Provider } from '#shared/api/providers.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Form, SelectField, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'

export function ProviderDialog({ provider, onClose }: { provider?: Provider; onClose(): void }): ReactNode {
  const [name, setName] = useState(provider?.name ?? '')
  const [kind, setKind] = useState(provider?.kind ?? 'openai-compatible')
  const [api, setApi] = useState(provider?.api ?? 'chat')
  const [baseUrl, setBaseUrl] = useState(provider?.baseUrl ?? '')
  const [key, setKey] = useState('')
  const [keyEnv, setKeyEnv] = useState(provider?.keyEnv ?? '')
  const [proxy, setProxy] = useState(provider?.proxy ?? '')
  const [allowHoldout, setAllowHoldout] = useState(provider?.allowHoldout ?? false)
  const save = useAction('providers.save')
  const remove = useAction('providers.remove')
  const kinds = useCall('providers.kinds', {}).data ?? []
  const chosen = kinds.find((each) => each.name === kind)
  const isTaken = useCall('providers.list', {}).data?.providers.some(
    (each) => each.name === name && !provider,
  )
  const submit = (): void =>
    save.mutate(
      {
        name,
        kind,
        api,
        allowHoldout,
        baseUrl: baseUrl.trim() || undefined,
        key: key || undefined,
        keyEnv: keyEnv.trim() || null,
        proxy: proxy.trim() || null,
      },
      { onSuccess: onClose },
    )
  return (
    <Dialog
      title={provider ? `Edit ${provider.name}` : 'Add a provider'}
      description="A key is kept in the vault or read from a variable. It is never shown again."
      onClose={onClose}
    >
      <Form onSubmit={submit}>
        <div className="columns">
          <TextField
            label="Name"
            required
            autoFocus={!provider}
            disabled={provider !== undefined}
            placeholder="local"
            value={name}
            onChange={setName}
            hint={isTaken && 'That name is taken.'}
          />
          <SelectField
            label="Kind"
            value={kind}
            onChange={setKind}
            options={kinds.map((each) => [each.name, each.label])}
          />
          {chosen?.apis.includes('responses') && (
            <SelectField
              label="API"
              value={api}
              onChange={setApi}
              options={[
                ['chat', 'Chat'],
                ['responses', 'Responses'],
              ]}
            />
          )}
        </div>
        <TextField
          label="Base URL"
          required={chosen?.defaultBaseUrl === null}
          placeholder={chosen?.defaultBaseUrl ?? 'http://127.0.0.1:8080/v1'}
          value={baseUrl}
          onChange={setBaseUrl}
        />
        <div className="columns">
          <TextField
            label="Key"
            type="password"
            placeholder={provider?.hasStoredKey ? 'Unchanged' : 'None'}
            value={key}
            onChange={setKey}
          />
          <TextField
            label="Or its variable"
            placeholder="OPENAI_API_KEY"
            value={keyEnv}
            onChange={setKeyEnv}
          />
          <TextField label="Proxy" placeholder="From HTTPS_PROXY" value={proxy} onChange={setProxy} />
        </div>
        <label className="choice">
          <input
            type="checkbox"
            checked={allowHoldout}
            onChange={(event) => setAllowHoldout(event.target.checked)}
          />
          Allow this provider to see holdouts
        </label>
        <Notice tone={allowHoldout ? 'warn' : 'info'}>{chosen?.retention}</Notice>
        <Failure error={save.error ?? remove.error} />
        <div className="row">
          {provider && <Button onClick={() => remove.mutate({ name })}>Remove, with its key</Button>}
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={isTaken}>
            Save provider
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
