import { recordOf } from '#core/lib/documents/loose.ts'
import type { Refusable } from '#shared/model/calls.ts'
import { isRecord, type Json } from '#shared/model/json.ts'
import { USUAL_MAX_OUTPUT } from '#shared/model/model-settings.ts'
import type { Adapter } from './adapter.ts'
import type { Endpoint, ModelRequest } from './call.ts'
import { turnsOf } from './conversation.ts'
import { adapterFor } from './registry.ts'
/** The exact body of a call. Throws if a message has an image that can't be sent. */
export function requestBodyFor(endpoint: Pick<Endpoint, 'kind' | 'api'>, given: ModelRequest): string {
  const adapter = adapterFor(endpoint)
  const request = withoutRefused(given)
  const body = request.verbatim?.body ?? {
    ...adapter.settings(request),
    ...adapter.content(turnsOf(request.messages, request.echoes), request),
  }
  return JSON.stringify(setUp(adapter, request, body))
}

/** What is sent apart from the messages. */
export function settingsOf(adapter: Adapter, given: ModelRequest): Record<string, Json> {
  const request = withoutRefused(given)
  const { messages, input, system, instructions, tools, ...ofAgent } = request.verbatim?.body ?? {}
  const settings = setUp(adapter, request, request.verbatim ? ofAgent : adapter.settings(request))
  // The round trip drops the settings that were left undefined, as sending them does.
  return JSON.parse(JSON.stringify({ ...settings, ...adapter.settingHeaders, ...request.verbatim?.headers }))
}

function withoutRefused(request: ModelRequest): ModelRequest {
  const unless = <Value>(name: Refusable, value: Value): Value | undefined =>
    request.without?.includes(name) ? undefined : value
  const { seed, temperature, jsonSchema } = request
  return {
    ...request,
    seed: unless('seed', seed),
    temperature: unless('temperature', temperature),
    jsonSchema: unless('schema', jsonSchema),
  }
}

/** The user's own fields go over Holdfast's, but for the output cap and what keeps a prompt private. */
function setUp(
  adapter: Adapter,
  { effort, params, maxTokens, verbatim }: ModelRequest,
  body: object,
): object {
  const tokens = maxTokens ?? (adapter.needsCap && !verbatim ? USUAL_MAX_OUTPUT : undefined)
  // An agent may use either name for the cap, and some servers refuse both at once.
  const ownName = Object.keys(verbatim?.body ?? {}).find((name) => CAP_FIELD.test(name))
  const cap = tokens && (ownName ? { [ownName]: tokens } : adapter.cap(tokens))
  return [effort && adapter.effort(effort), params, cap, adapter.privacy].reduce<object>(
    (all, more) => (more ? merged(all, more) : all),
    body,
  )
}

export const CAP_FIELD = /^max_(completion_|output_)?tokens$/

/** `null` takes a field out. An object with a `type` is one whole choice, and replaces the one before. */
function merged(base: object, more: object): object {
  const fields = Object.entries(more).map(([name, value]) => {
    const before = recordOf(base)[name]
    return [
      name,
      isRecord(value) && isRecord(before) && !('type' in value)
        ? merged(before, value)
        : (value ?? undefined),
    ]
  })
  return { ...base, ...Object.fromEntries(fields) }
}
