import { HoldfastError } from '#shared/api/result.ts'
import type { ProviderApi, ProviderKind } from '#shared/model/provider-kind.ts'
import type { Adapter, ProviderType } from './adapter.ts'
import { anthropicProvider } from './adapters/anthropic.ts'
import { azureProvider } from './adapters/azure.ts'
import { geminiProvider } from './adapters/gemini.ts'
import { ollamaProvider } from './adapters/ollama.ts'
import { openaiProvider } from './adapters/openai.ts'
import { compatibleProvider } from './adapters/openai-compatible.ts'
import { openrouterProvider } from './adapters/openrouter.ts'
import type { Endpoint } from './call.ts'

/** In the order in which users are offered them. */
const PROVIDERS: ProviderType[] = [
  compatibleProvider,
  openaiProvider,
  azureProvider,
  anthropicProvider,
  geminiProvider,
  openrouterProvider,
  ollamaProvider,
]

export function listProviderKinds(): ProviderKind[] {
  return PROVIDERS.map(({ name, label, defaultBaseUrl, retention, adapters }) => ({
    name,
    label,
    defaultBaseUrl,
    retention,
    apis: Object.keys(adapters) as ProviderApi[],
  }))
}

export function providerTypeOf(kind: string): ProviderType {
  const type = PROVIDERS.find(({ name }) => name === kind)
  if (type) return type
  throw new HoldfastError(
    'bad-input',
    `"${kind}" is no kind of provider. These are: ${PROVIDERS.map(({ name }) => name).join(', ')}.`,
  )
}

export function adapterFor({ kind, api }: Pick<Endpoint, 'kind' | 'api'>): Adapter {
  const { adapters } = providerTypeOf(kind)
  return adapters[api ?? 'chat'] ?? adapters.chat
}

export function adapterNamed(name: string): Adapter | undefined {
  return PROVIDERS.flatMap(({ adapters }) => Object.values(adapters)).find((adapter) => adapter.name === name)
}
