import type { Adapter, ProviderType } from '../adapter.ts'
import { openaiChat } from './openai-chat.ts'

const OPENROUTER_PRIVACY = {
  provider: { data_collection: 'deny', zdr: true, require_parameters: true },
  // Left on, it cuts the middle out of a long prompt without saying so.
  plugins: [{ id: 'context-compression', enabled: false }],
}

export const openrouter: Adapter = {
  ...openaiChat,
  name: 'openrouter',
  privacy: OPENROUTER_PRIVACY,
  root: (path, base) => openaiChat.root(path || '/api', base),
  // A cached response would make repeated trials agree.
  settingHeaders: { 'x-openrouter-cache': 'false' },
  effort: (effort) => ({ reasoning: { effort } }),
  cap: (tokens) => ({ max_tokens: tokens }),
  read(documents, sent) {
    const reading = openaiChat.read(documents, sent)
    if (reading.kind !== 'reply') return reading
    // A host that is still starting stops without having produced a token.
    const { finish, text, reasoning, outputTokens } = reading.reply
    return finish === 'stop' && !text && !reasoning && !outputTokens ? { kind: 'empty' } : reading
  },
  keyCheckPath: '/key',
}

export const openrouterProvider: ProviderType = {
  name: 'openrouter',
  label: 'OpenRouter',
  defaultBaseUrl: 'https://openrouter.ai/api/v1',
  retention:
    'Holdfast asks OpenRouter to use only hosts that neither collect nor retain prompts. Hosts may still cache them in memory, and OpenRouter logs them if your account has prompt logging on.',
  adapters: { chat: openrouter },
  agentRoutes: { '/v1/chat/completions': { kind: 'openrouter', api: 'chat' } },
}
