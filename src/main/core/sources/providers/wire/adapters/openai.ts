import type { ProviderType } from '../adapter.ts'
import { openaiChat } from './openai-chat.ts'
import { openaiResponses } from './openai-responses.ts'

export const openaiProvider: ProviderType = {
  name: 'openai',
  label: 'OpenAI',
  defaultBaseUrl: 'https://api.openai.com/v1',
  retention:
    'Holdfast asks OpenAI not to store each call. OpenAI may still keep prompts in its abuse logs for up to 30 days, unless your organisation has zero retention.',
  // The newest models take tools only on Responses.
  adapters: { responses: openaiResponses, chat: openaiChat },
  agentRoutes: {
    '/v1/chat/completions': { kind: 'openai', api: 'chat' },
    '/v1/responses': { kind: 'openai', api: 'responses' },
  },
}
