import type { IncomingHttpHeaders } from 'node:http'
import { dig, listOf, recordOf, textOf } from '#core/lib/documents/loose.ts'
import { isRecord } from '#shared/model/json.ts'
import { excerpt } from '#shared/text/display.ts'
import type { Fields, Route } from '../../providers/wire/adapter.ts'
import type { Verbatim } from '../../providers/wire/call.ts'
import { adapterFor } from '../../providers/wire/registry.ts'

/** A call that the gateway lets through. */
export interface Relayed extends Verbatim {
  route: Route
  offersTools: boolean
}

// Any other header could choose an account, a project or a destination.
const PASSED_HEADERS = ['anthropic-version', 'anthropic-beta', 'openai-beta']
// With these the provider would reach out for the agent, read what the account has stored, or pick another model.
const REFUSED_FIELDS = [
  'mcp_servers',
  'container',
  'web_search_options',
  'plugins',
  'models',
  'fallbacks',
  'preset',
  'previous_response_id',
  'conversation',
  'thread',
  'prompt',
  'background',
]
// The model's prices don't hold for these, so the cost would be too low and a cap could be passed.
const DEARER = { service_tier: ['priority', 'scale', 'fast'], speed: ['fast'] }
const RUN_BY_THE_AGENT =
  /^(function|custom|namespace|local_shell|apply_patch|tool_search|(bash|text_editor|memory|tool_search_tool_[a-z0-9]+)(_\d+)?)$/

/** The call as it goes to the provider, or why it doesn't. */
export function admit(
  route: Route,
  model: string,
  body: unknown,
  given: IncomingHttpHeaders,
): Relayed | string {
  if (!isRecord(body)) return 'The body is not a JSON object.'
  if (body.model !== model)
    return `Only the model ${model} is approved, not ${excerpt(JSON.stringify(body.model ?? null), 100)}.`
  const field = REFUSED_FIELDS.find((name) =>
    Array.isArray(body[name]) ? body[name].length > 0 : body[name],
  )
  if (field) return `The field ${field} is not allowed.`
  const dearer = Object.entries(DEARER).find(([name, values]) => values.includes(String(body[name])))?.[0]
  if (dearer) return `The ${dearer} ${body[dearer]} is billed above the model's prices, and is not allowed.`
  const messages = [...listOf(body.messages), ...listOf(body.input)]
  const tools = toolTypesIn([body, ...messages])
  const hosted = tools.find((type) => !RUN_BY_THE_AGENT.test(type))
  if (hosted) return `The tool ${excerpt(hosted, 100)} would run at the provider, which is not allowed.`
  if (pointsOutside(messages)) return 'An image or file must be sent as data, not as an address or an id.'
  if (messages.some(isStored)) return 'A message must be sent whole, not as the id of one that is stored.'
  const headers = PASSED_HEADERS.flatMap((name) => (textOf(given[name]) ? [[name, String(given[name])]] : []))
  return {
    route,
    offersTools: tools.length > 0,
    body: { ...body, ...imposed(route, body) },
    headers: Object.fromEntries(headers),
  }
}

/** Tools are listed in the body, in its messages, and in one another. */
function toolTypesIn(holders: unknown[]): string[] {
  const tools = holders.flatMap((holder) => listOf(dig(holder, 'tools')))
  return tools.flatMap((tool) => [textOf(dig(tool, 'type')) ?? 'custom', ...toolTypesIn([tool])])
}

function pointsOutside(parts: unknown[]): boolean {
  return parts.map(recordOf).some((part) => {
    const addresses = [part.image_url, part.video_url, part.audio_url, part.file_url, part.source].map(
      (each) => dig(each, 'url') ?? each,
    )
    const ids = [part.file_id, dig(part.file, 'file_id'), dig(part.source, 'file_id')]
    return (
      addresses.some((address) => typeof address === 'string' && !address.startsWith('data:')) ||
      /^\s*\w+:\/\//.test(textOf(dig(part.file, 'file_data')) ?? '') ||
      ids.some(Boolean) ||
      pointsOutside([part.content, part.output, dig(part.source, 'content')].flat().filter(isRecord))
    )
  })
}

/** The Responses API takes an item with an id and no type for a reference too. */
function isStored(message: unknown): boolean {
  const { type, id, role } = recordOf(message)
  return type === 'item_reference' || Boolean(id && !type && !role)
}

/** The privacy settings that Holdfast's own calls have, and the request for a stream's usage. */
function imposed({ kind, api }: Route, body: Fields): Fields {
  if (kind === 'anthropic') return {}
  return {
    ...adapterFor({ kind, api }).privacy,
    ...(api === 'chat' &&
      body.stream === true && { stream_options: { ...recordOf(body.stream_options), include_usage: true } }),
  }
}
