import type { Adapter } from '../adapter.ts'
import { chatSettings, openaiChat } from './openai-chat.ts'

export const OPENROUTER_PRIVACY = {
  provider: { data_collection: 'deny', zdr: true, require_parameters: true },
  // Left on, it cuts the middle out of a long prompt without saying so.
  plugins: [{ id: 'context-compression', enabled: false }],
}

export const openrouter: Adapter = {
  ...openaiChat,
  name: 'openrouter',
  root: (path) => openaiChat.root(path || '/api'),
  // A cached response would make repeated trials agree.
  settingHeaders: { 'x-openrouter-cache': 'false' },
  settings: (request) => ({
    ...chatSettings(request),
    max_tokens: request.maxTokens,
    ...OPENROUTER_PRIVACY,
  }),
  read(documents, sent) {
    const reading = openaiChat.read(documents, sent)
    if (reading.kind !== 'reply') return reading
    // A host that is still starting stops without having produced a token.
    const { finish, text, reasoning, outputTokens } = reading.reply
    return finish === 'stop' && !text && !reasoning && !outputTokens ? { kind: 'empty' } : reading
  },
  keyCheckPath: '/key',
}
