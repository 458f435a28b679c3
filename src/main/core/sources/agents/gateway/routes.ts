import type { Provider } from '#shared/api/providers.ts'
import type { ProviderKind } from '#shared/model/provider-kinds.ts'
import type { Endpoint } from '../../providers/wire/call.ts'

/** The wire format that a path is spoken in. */
export type Route = Required<Pick<Endpoint, 'kind' | 'api'>>

const [CHAT, RESPONSES, MESSAGES] = ['/v1/chat/completions', '/v1/responses', '/v1/messages']
const ANTHROPIC: Route = { kind: 'anthropic', api: 'chat' }

const ROUTES: Record<ProviderKind, Record<string, Route>> = {
  openai: { [CHAT]: { kind: 'openai', api: 'chat' }, [RESPONSES]: { kind: 'openai', api: 'responses' } },
  'openai-compatible': {
    [CHAT]: { kind: 'openai-compatible', api: 'chat' },
    [RESPONSES]: { kind: 'openai-compatible', api: 'responses' },
    [MESSAGES]: ANTHROPIC,
  },
  anthropic: { [MESSAGES]: ANTHROPIC },
  openrouter: { [CHAT]: { kind: 'openrouter', api: 'chat' } },
  gemini: {},
  ollama: {},
}

/** Every path that an agent may call on such a provider. */
export function routesOf({ kind }: Provider): Map<string, Route> {
  return new Map(Object.entries(ROUTES[kind]))
}

export function routeObstacle(provider: Provider): string | null {
  return routesOf(provider).size > 0
    ? null
    : `An agent speaks OpenAI's or Anthropic's API, and ${provider.name} is set up as ${provider.kind}. Add its OpenAI-compatible address as another provider.`
}
