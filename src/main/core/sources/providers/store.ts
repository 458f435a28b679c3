import { resolvePath } from '#core/lib/files/paths.ts'
import { latestEvent } from '#core/storage/chain/events.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import type { Problem } from '#shared/api/problem.ts'
import type { Provider } from '#shared/api/providers.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { DEFAULT_MODEL_SETTINGS } from '#shared/model/model-settings.ts'
import type { ProviderApi } from '#shared/model/provider-kind.ts'
import type { Endpoint } from './wire/call.ts'
import { readCertificates } from './wire/certificates.ts'
import { providerTypeOf } from './wire/registry.ts'

export const OFFLINE: Problem = {
  message: 'Holdfast is set to offline, so it calls nobody.',
  remedy: { code: 'go-online' },
}

const OWN_HEADERS =
  /^(host|connection|content-(length|type)|transfer-encoding|accept-encoding|upgrade|expect|keep-alive)$/i
// These would change what is asked, what it may cost, or what the provider keeps.
const OWN_FIELDS =
  /^(model|messages|input|contents|system|tools|stream|store|n|previous_response_id|conversation|background|thread|max_(completion_|output_)?tokens)$/

// A provider's name holds no space, so these can't be another's key.
const headersOf = (name: string): string => `${name} headers`
const authoritiesOf = (name: string): string => `${name} authorities`

export const providerRecord: RecordKind = {
  kind: 'provider',
  table: 'provider_versions',
  select: 'SELECT 0 AS chain, name, definition, created_at AS createdAt FROM provider_versions WHERE ref = ?',
  describe: (row) => `the provider ${row.name}`,
}

export function isOffline(db: ReadDb): boolean {
  return latestEvent(db, 'offline')?.offline ?? false
}

export function listProviders(db: ReadDb): Provider[] {
  return db
    .all<{ definition: string | null }>(
      'SELECT definition, max(ref) FROM provider_versions GROUP BY name ORDER BY name',
    )
    .flatMap(({ definition }) => (definition === null ? [] : [withDefaults(JSON.parse(definition))]))
}

/** For what was saved before a setting existed. */
function withDefaults({ headerNames = [], caFile = null, models, ...provider }: Provider): Provider {
  const settings = Object.entries(models).map(([name, own]) => [name, { ...DEFAULT_MODEL_SETTINGS, ...own }])
  return { ...provider, headerNames, caFile, models: Object.fromEntries(settings) }
}

export function requireProvider(db: ReadDb, name: string): Provider {
  const providers = listProviders(db)
  const provider = providers.find((each) => each.name === name)
  if (provider) return provider
  const message = `There is no provider "${name}".`
  throw new HoldfastError(
    'not-found',
    providers.length > 0
      ? `${message} This vault has: ${providers.map((each) => each.name).join(', ')}.`
      : { message, remedy: { code: 'add-provider' } },
  )
}

export function saveProvider(
  tx: WriteDb,
  { key, headers, caFile, ...fields }: Params<'providers.save'>,
): Provider {
  const { defaultBaseUrl, adapters } = providerTypeOf(fields.kind)
  const baseUrl = fields.baseUrl ?? defaultBaseUrl
  if (baseUrl === null)
    throw new HoldfastError(
      'bad-input',
      'This kind of provider needs a base URL, such as http://127.0.0.1:8080/v1.',
    )
  if (key !== undefined && fields.keyEnv !== null)
    throw new HoldfastError('bad-input', 'Give a key or the name of its variable, not both.')
  const before = listProviders(tx).find((each) => each.name === fields.name)
  // A key must not follow its provider's name to another address.
  const keepsKey = before?.hasStoredKey === true && before.baseUrl === baseUrl && fields.keyEnv === null
  if (key !== undefined || !keepsKey) storeKey(tx, fields.name, key)
  const keepsHeaders = headers === undefined && before?.baseUrl === baseUrl
  const reserved = Object.keys(headers ?? {}).find((name) => OWN_HEADERS.test(name))
  if (reserved) throw new HoldfastError('bad-input', `Holdfast sets the header ${reserved} itself.`)
  if (!keepsHeaders) storeKey(tx, headersOf(fields.name), headers && JSON.stringify(headers))
  if (caFile !== undefined)
    storeKey(tx, authoritiesOf(fields.name), caFile === null ? undefined : readCertificates(caFile))

  const provider = {
    ...fields,
    api: fields.api ?? (Object.keys(adapters)[0] as ProviderApi),
    headerNames: keepsHeaders ? before.headerNames : Object.keys(headers ?? {}),
    caFile: caFile === undefined ? (before?.caFile ?? null) : caFile && resolvePath(caFile),
    baseUrl,
    hasStoredKey: key !== undefined || keepsKey,
    models: before?.models ?? {},
  }
  writeVersion(tx, fields.name, provider)
  return provider
}

export function removeProvider(tx: WriteDb, name: string): void {
  requireProvider(tx, name)
  for (const secret of [name, headersOf(name), authoritiesOf(name)]) storeKey(tx, secret, undefined)
  writeVersion(tx, name, null)
}

export function setModel(tx: WriteDb, { name, model, settings }: Params<'providers.setModel'>): void {
  const provider = requireProvider(tx, name)
  const reserved = Object.keys(settings?.params ?? {}).find((field) => OWN_FIELDS.test(field))
  if (reserved)
    throw new HoldfastError(
      'bad-input',
      `Holdfast sets the field ${reserved} itself.${/^max/.test(reserved) ? " Give the model's output cap in its place." : ''}`,
    )
  const models = new Map(Object.entries(provider.models))
  if (settings) models.set(model, settings)
  else models.delete(model)
  writeVersion(tx, name, { ...provider, models: Object.fromEntries(models) })
}

/** Why the provider's key can't be had, if it can't. */
export function keyObstacle({ name, keyEnv }: Provider): string | null {
  return keyEnv !== null && !process.env[keyEnv]?.trim()
    ? `The key of ${name} should be in the environment variable ${keyEnv}, which is not set.`
    : null
}

/** The only place where a key is read. What it returns goes to the wire and nowhere else. */
export function endpointOf(
  db: ReadDb,
  { name, kind, baseUrl, api, proxy, keyEnv }: Provider,
  connections: number,
): Endpoint {
  const stored = (secret: string): string | undefined =>
    db.get<{ key: string }>('SELECT key FROM provider_keys WHERE name = ?', secret)?.key
  const key = keyEnv === null ? stored(name) : process.env[keyEnv]?.trim()
  const headers = JSON.parse(stored(headersOf(name)) ?? '{}')
  return {
    kind,
    baseUrl,
    api,
    proxy,
    connections,
    key: key ?? null,
    headers,
    authorities: stored(authoritiesOf(name)),
  }
}

function storeKey(tx: WriteDb, name: string, key: string | undefined): void {
  tx.exec('PRAGMA secure_delete = ON')
  tx.run('DELETE FROM provider_keys WHERE name = ?', name)
  if (key !== undefined) tx.run('INSERT INTO provider_keys VALUES (?, ?)', name, key)
}

function writeVersion(tx: WriteDb, name: string, provider: Provider | null): void {
  const sql = 'INSERT INTO provider_versions (name, definition, created_at) VALUES (?, ?, ?)'
  // What its models refused may no longer hold.
  tx.run('DELETE FROM model_refusals WHERE provider = ?', name)
  record(tx, providerRecord, tx.run(sql, name, provider && JSON.stringify(provider), tx.now))
}
