import { latestEvent } from '#core/storage/chain/events.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Params } from '#shared/api/index.ts'
import type { Problem } from '#shared/api/problem.ts'
import type { Provider } from '#shared/api/providers.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Endpoint } from './wire/call.ts'
import { providerTypeOf } from './wire/registry.ts'

export const OFFLINE: Problem = {
  message: 'Holdfast is set to offline, so it calls nobody.',
  remedy: { code: 'go-online' },
}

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
    .flatMap(({ definition }) => (definition === null ? [] : [JSON.parse(definition)]))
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

export function saveProvider(tx: WriteDb, { key, ...fields }: Params<'providers.save'>): Provider {
  const { defaultBaseUrl } = providerTypeOf(fields.kind)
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
  const provider = {
    ...fields,
    baseUrl,
    hasStoredKey: key !== undefined || keepsKey,
    models: before?.models ?? {},
  }
  writeVersion(tx, fields.name, provider)
  return provider
}

export function removeProvider(tx: WriteDb, name: string): void {
  storeKey(tx, requireProvider(tx, name).name, undefined)
  writeVersion(tx, name, null)
}

export function setModel(tx: WriteDb, { name, model, settings }: Params<'providers.setModel'>): void {
  const provider = requireProvider(tx, name)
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
  const key =
    keyEnv === null
      ? db.get<{ key: string }>('SELECT key FROM provider_keys WHERE name = ?', name)?.key
      : process.env[keyEnv]?.trim()
  return { kind, baseUrl, api, proxy, connections, key: key ?? null }
}

function storeKey(tx: WriteDb, name: string, key: string | undefined): void {
  tx.exec('PRAGMA secure_delete = ON')
  tx.run('DELETE FROM provider_keys WHERE name = ?', name)
  if (key !== undefined) tx.run('INSERT INTO provider_keys VALUES (?, ?)', name, key)
}

function writeVersion(tx: WriteDb, name: string, provider: Provider | null): void {
  const sql = 'INSERT INTO provider_versions (name, definition, created_at) VALUES (?, ?, ?)'
  record(tx, providerRecord, tx.run(sql, name, provider && JSON.stringify(provider), tx.now))
}
