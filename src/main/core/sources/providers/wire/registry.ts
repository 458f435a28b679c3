import type { ProviderKind } from '#shared/model/provider-kinds.ts'
import type { Adapter } from './adapter.ts'
import { anthropic } from './adapters/anthropic.ts'
import { gemini } from './adapters/gemini.ts'
import { ollama } from './adapters/ollama.ts'
import { openaiChat } from './adapters/openai-chat.ts'
import { compatibleChat, compatibleResponses } from './adapters/openai-compatible.ts'
import { openaiResponses } from './adapters/openai-responses.ts'
import { openrouter } from './adapters/openrouter.ts'
import type { Endpoint } from './call.ts'

const ADAPTERS: Record<ProviderKind, { chat: Adapter; responses?: Adapter }> = {
  'openai-compatible': { chat: compatibleChat, responses: compatibleResponses },
  openai: { chat: openaiChat, responses: openaiResponses },
  anthropic: { chat: anthropic },
  gemini: { chat: gemini },
  openrouter: { chat: openrouter },
  ollama: { chat: ollama },
}

export function adapterFor({ kind, api }: Pick<Endpoint, 'kind' | 'api'>): Adapter {
  return ADAPTERS[kind][api ?? 'chat'] ?? ADAPTERS[kind].chat
}

export function adapterNamed(name: string): Adapter | undefined {
  return Object.values(ADAPTERS)
    .flatMap((apis) => Object.values(apis))
    .find((adapter) => adapter.name === name)
}
