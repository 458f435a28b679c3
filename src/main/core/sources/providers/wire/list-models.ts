import { HoldfastError } from '#shared/api/result.ts'
import type { Fields } from './adapter.ts'
import type { ProviderConnection } from './connection.ts'
import { explain } from './explain.ts'
import { soundDocuments } from './read-response.ts'

const TIMEOUT_MS = 20_000

/** Doubles as the connection test, so it tries once and sends no prompt. */
export async function listModels(connection: ProviderConnection, signal: AbortSignal): Promise<string[]> {
  const { adapter } = connection
  if (adapter.keyCheckPath) await get(connection, adapter.keyCheckPath, signal)
  const models = adapter.models(await get(connection, adapter.modelsPath, signal))
  if (models) return [...new Set(models)].sort()
  const url = connection.urlOf(adapter.modelsPath)
  throw new HoldfastError(
    'bad-input',
    `${url} did not answer with a list of models. Check the base URL and the provider's kind.`,
  )
}

async function get(connection: ProviderConnection, path: string, signal: AbortSignal): Promise<Fields> {
  const transfer = await connection.send(path, null, TIMEOUT_MS, signal)
  if (!transfer || transfer.broken === 'cancelled')
    throw new HoldfastError('cancelled', 'The connection test was cancelled.')
  const result = transfer.broken ?? soundDocuments(transfer, Date.now())
  if (Array.isArray(result)) return result[0] ?? {}
  const fault =
    transfer.status === 404 ? { ...result, detail: "Check the base URL and the provider's kind." } : result
  throw new HoldfastError('bad-input', `${connection.urlOf(path)}: ${explain(fault, 1, connection.scrubber)}`)
}
