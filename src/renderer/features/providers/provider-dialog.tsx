import { type ReactNode, useState } from 'react'
import type { Provider } from '#shared/api/providers.ts'
import type { ProviderApi } from '#shared/model/provider-kind.ts'
import { readHeaders } from '#shared/text/request-fields.ts'
import { useAction, useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ConfirmButton } from '../../ui/confirm-button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { AreaField, Form, SelectField, TextField } from '../../ui/field.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'

export function ProviderDialog({ provider, onClose }: { provider?: Provider; onClose(): void }): ReactNode {
  const [name, setName] = useState(provider?.name ?? '')
  const [kind, setKind] = useState(provider?.kind ?? 'openai-compatible')
  const [api, setApi] = useState(provider?.api)
  const [baseUrl, setBaseUrl] = useState(provider?.baseUrl ?? '')
  const [key, setKey] = useState('')
  const [keyEnv, setKeyEnv] = useState(provider?.keyEnv ?? '')
  const [proxy, setProxy] = useState(provider?.proxy ?? '')
  const [headers, setHeaders] = useState<string | null>(null)
  const [caFile, setCaFile] = useState(provider?.caFile ?? '')
  const [allowHoldout, setAllowHoldout] = useState(provider?.allowHoldout ?? false)
  const save = useAction('providers.save')
  const remove = useAction('providers.remove')
  const kinds = useCall('providers.kinds', {}).data ?? []
  const chosen = kinds.find((each) => each.name === kind)
  const isTaken = useCall('providers.list', {}).data?.providers.some(
    (each) => each.name === name && !provider,
  )
  const readAs = headers === null ? undefined : readHeaders(headers.split('\n'))
  const isMoved = provider !== undefined && (baseUrl.trim() || chosen?.defaultBaseUrl) !== provider.baseUrl
  const dropped = [
    isMoved && provider.hasStoredKey && !key && 'key',
    isMoved && provider.headerNames.length > 0 && headers === null && 'headers',
  ].filter(Boolean)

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
        headers: typeof readAs === 'string' ? undefined : readAs,
        caFile: caFile === (provider?.caFile ?? '') ? undefined : caFile.trim() || null,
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
            onChange={(next) => {
              setKind(next)
              setApi(undefined)
            }}
            options={kinds.map((each) => [each.name, each.label])}
          />
          {chosen?.apis.includes('responses') && (
            <SelectField<ProviderApi>
              label="API"
              value={api ?? chosen.apis[0] ?? 'chat'}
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
          placeholder={
            chosen?.defaultBaseUrl ??
            (kind === 'azure' ? 'https://NAME.openai.azure.com' : 'http://127.0.0.1:8080/v1')
          }
          value={baseUrl}
          onChange={setBaseUrl}
        />
        {dropped.length > 0 && (
          <Notice tone="warn">
            The stored {dropped.join(' and ')} will be dropped, since a secret never follows a provider to
            another address. Type in what the new one needs.
          </Notice>
        )}
        <div className="columns">
          <TextField
            label="Key"
            type="password"
            placeholder={provider?.hasStoredKey && !isMoved ? 'Unchanged' : 'None'}
            value={key}
            onChange={setKey}
          />
          <TextField
            label="Or its variable"
            placeholder="OPENAI_API_KEY"
            value={keyEnv}
            onChange={setKeyEnv}
          />
        </div>
        <details
          open={Boolean(provider?.proxy || provider?.caFile || provider?.headerNames.length) || undefined}
        >
          <summary className="muted">Proxy, certificates and headers</summary>
          <div className="stack provider-more">
            <div className="columns">
              <TextField label="Proxy" placeholder="From HTTPS_PROXY" value={proxy} onChange={setProxy} />
              <TextField
                label="Certificate file"
                placeholder="Only the system's"
                value={caFile}
                onChange={setCaFile}
              />
            </div>
            <AreaField
              className="two-lines"
              label="Headers"
              placeholder={
                provider?.headerNames.length && headers === null && !isMoved
                  ? `Unchanged: ${provider.headerNames.join(', ')}`
                  : 'NAME=VALUE, one on each line'
              }
              value={headers ?? ''}
              mistake={typeof readAs === 'string' ? readAs : undefined}
              onChange={setHeaders}
            />
          </div>
        </details>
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
          {provider && (
            <ConfirmButton
              question={`Remove ${name}?`}
              effect="Its key, headers and model settings are deleted. Its traces stay."
              verb="Remove the provider"
              onConfirm={() => remove.mutate({ name })}
            >
              Remove, with its key
            </ConfirmButton>
          )}
          <span className="spacer" />
          <Button type="submit" kind="primary" disabled={isTaken}>
            Save provider
          </Button>
        </div>
      </Form>
    </Dialog>
  )
}
