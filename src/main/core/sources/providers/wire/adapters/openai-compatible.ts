import type { ChatCompletionCreateParams } from 'openai/resources/chat/completions'
import type { Adapter, ProviderType } from '../adapter.ts'
import { rootAsGiven } from '../openai-conventions.ts'
import { openaiChat } from './openai-chat.ts'
import { openaiResponses } from './openai-responses.ts'

export const compatibleChat: Adapter = {
  ...openaiChat,
  name: 'compatible-chat',
  root: rootAsGiven,
  // Only the older cap is known everywhere, and a strict server rejects a field that it doesn't know, such as `store`.
  cap: (tokens): Partial<ChatCompletionCreateParams> => ({ max_tokens: tokens }),
  privacy: undefined,
}

export const compatibleResponses: Adapter = {
  ...openaiResponses,
  name: 'compatible-responses',
  root: rootAsGiven,
  read(documents, sent) {
    const reading = openaiResponses.read(documents, sent)
    if (reading.kind !== 'reply' || reading.reply.finish !== 'stop') return reading
    // llama.cpp calls a reply completed even when the cap ended it.
    const cap: number = JSON.parse(sent).max_output_tokens ?? Number.POSITIVE_INFINITY
    if ((reading.reply.outputTokens ?? 0) < cap) return reading
    return { kind: 'reply', reply: { ...reading.reply, finish: 'length' } }
  },
}

export const compatibleProvider: ProviderType = {
  name: 'openai-compatible',
  label: 'OpenAI-compatible',
  defaultBaseUrl: null,
  retention:
    'These servers share no retention setting, so Holdfast sends none, except "store: false" on the Responses API. Whoever runs the server decides what it keeps.',
  adapters: { chat: compatibleChat, responses: compatibleResponses },
  agentRoutes: {
    '/v1/chat/completions': { kind: 'openai-compatible', api: 'chat' },
    '/v1/responses': { kind: 'openai-compatible', api: 'responses' },
    '/v1/messages': { kind: 'anthropic', api: 'chat' },
  },
}
