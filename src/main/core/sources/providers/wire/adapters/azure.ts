import type { Adapter, ProviderType } from '../adapter.ts'
import { openaiChat } from './openai-chat.ts'
import { openaiResponses } from './openai-responses.ts'

// Azure has OpenAI's APIs under /openai/v1, and an older, dated API with the deployment in its path.
const isDated = (base: URL): boolean => /^\d/.test(base.searchParams.get('api-version') ?? '')

/** The portal shows a resource's address, or that of one deployment's call. Any of them will do. */
const ON_AZURE: Pick<Adapter, 'root' | 'headers'> = {
  root: (path, base) => `${path.replace(/\/(openai(\/.*)?|v1)$/, '')}/openai${isDated(base) ? '' : '/v1'}`,
  headers: (key): Record<string, string> => (key ? { 'api-key': key } : {}),
}

const azureChat: Adapter = {
  ...openaiChat,
  ...ON_AZURE,
  name: 'azure-chat',
  path({ model }, base) {
    const deployment = /\/deployments\/([^/]+)/.exec(base.pathname)?.[1] ?? encodeURIComponent(model)
    return `${isDated(base) ? `/deployments/${deployment}` : ''}/chat/completions`
  },
  // It stores a chat only when asked to, and dated versions refuse the field.
  privacy: undefined,
}

export const azureProvider: ProviderType = {
  name: 'azure',
  label: 'Azure OpenAI',
  defaultBaseUrl: null,
  retention:
    'Holdfast asks Azure not to store each call. Microsoft may still keep prompts for abuse monitoring, unless your subscription is exempt from that.',
  adapters: { chat: azureChat, responses: { ...openaiResponses, ...ON_AZURE, name: 'azure-responses' } },
  agentRoutes: {
    '/v1/chat/completions': { kind: 'azure', api: 'chat' },
    '/v1/responses': { kind: 'azure', api: 'responses' },
  },
}
