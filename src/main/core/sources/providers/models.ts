import type { ReadDb } from '#core/storage/database/database.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Provider } from '#shared/api/providers.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { DEFAULT_MODEL_SETTINGS, type ModelSettings } from '#shared/model/model-settings.ts'
import { requireProvider } from './store.ts'
import type { Reply } from './wire/call.ts'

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
  return { name, id, provider, settings: settings ?? DEFAULT_MODEL_SETTINGS }
}

export type Usage = Pick<
  Reply,
  'inputTokens' | 'cachedTokens' | 'surchargeTokens' | 'outputTokens' | 'costUsd'
>

/** What the server says that it charged, else the tokens at the user's prices. Unknown if either is missing. */
export function costOf({ inputPrice, cachedPrice, outputPrice }: ModelSettings, usage: Usage): number | null {
  const { inputTokens, outputTokens } = usage
  if (usage.costUsd !== null) return usage.costUsd
  if (inputPrice === null || outputPrice === null || inputTokens === null || outputTokens === null)
    return null
  const cached = Math.min(usage.cachedTokens ?? 0, inputTokens)
  return (
    ((inputTokens - cached + (usage.surchargeTokens ?? 0)) * inputPrice +
      cached * (cachedPrice ?? inputPrice) +
      outputTokens * outputPrice) /
    1e6
  )
}
