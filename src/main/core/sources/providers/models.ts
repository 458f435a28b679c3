import type { ReadDb } from '#core/storage/database/database.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Provider } from '#shared/api/providers.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from '#shared/model/model-settings.ts'
import { requireProvider } from './store.ts'
import type { Usage } from './wire/call.ts'

export interface Model {
  /** PROVIDER/MODEL, which is how its traces name it. */
  name: string
  /** The provider's own name for it, which may hold slashes. */
  id: string
  provider: Provider
  settings: ModelSettings
  /** Set where an agent makes the calls. `name` is then the entry's, which holds the agent's too. */
  agent?: Agent
}

export function resolveModel(db: ReadDb, name: string): Model {
  const [, providerName, id] = /^([^/]+)\/(.+)$/.exec(name) ?? []
  if (!providerName || !id)
    throw new HoldfastError(
      'bad-input',
      `Name a model as PROVIDER/MODEL, such as local/small, not "${name}".`,
    )
  const provider = requireProvider(db, providerName)
  const settings = Object.hasOwn(provider.models, id) ? provider.models[id] : undefined
  return { name, id: settings?.id ?? id, provider, settings: settings ?? DEFAULT_MODEL_SETTINGS }
}

// What a write to the cache costs beside other input, and one that is kept for an hour beside that.
const WRITE = 1.25
const HOUR_WRITE = 2 / WRITE

/** What the server says that it charged, else the tokens at the user's prices. Unknown if either is missing. */
export function costOf(
  { inputPrice, cachedPrice, cacheWritePrice, outputPrice }: ModelSettings,
  usage: Usage,
): number | null {
  const { inputTokens, outputTokens, cacheWriteTokens = 0, hourWriteTokens = 0 } = usage
  if (usage.costUsd !== null) return usage.costUsd
  if (inputPrice === null || outputPrice === null || inputTokens === null || outputTokens === null)
    return null
  const cached = Math.min(usage.cachedTokens ?? 0, inputTokens)
  const written = Math.min(cacheWriteTokens, inputTokens - cached)
  return (
    ((inputTokens - cached - written) * inputPrice +
      cached * (cachedPrice ?? inputPrice) +
      (written + (HOUR_WRITE - 1) * hourWriteTokens) * (cacheWritePrice ?? WRITE * inputPrice) +
      outputTokens * outputPrice) /
    1e6
  )
}

/** The most that a call of this size can cost at the user's prices, or 0 without them. */
export function worstCostOf(
  settings: ModelSettings,
  inputTokens: number,
  outputTokens: number,
  keptForAnHour = false,
): number {
  const usage = { inputTokens, outputTokens, cachedTokens: null, costUsd: null }
  const written = {
    ...usage,
    cacheWriteTokens: inputTokens,
    hourWriteTokens: keptForAnHour ? inputTokens : 0,
  }
  return Math.max(costOf(settings, usage) ?? 0, costOf(settings, written) ?? 0)
}
