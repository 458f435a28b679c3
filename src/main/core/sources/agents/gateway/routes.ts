import type { Provider } from '#shared/api/providers.ts'
import type { Route } from '../../providers/wire/adapter.ts'
import { providerTypeOf } from '../../providers/wire/registry.ts'

/** Every path that an agent may call on such a provider. */
export function routesOf({ kind }: Provider): Map<string, Route> {
  return new Map(Object.entries(providerTypeOf(kind).agentRoutes ?? {}))
}

export function routeObstacle(provider: Provider): string | null {
  return routesOf(provider).size > 0
    ? null
    : `An agent speaks OpenAI's or Anthropic's API, and ${provider.name} is set up as ${provider.kind}. Add its OpenAI-compatible address as another provider.`
}
