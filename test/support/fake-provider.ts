import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type RequestListener } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as wait } from 'node:timers/promises'
import { FAULTS, type FaultName, send } from './fake-provider-faults.ts'
import { bodyOf, type Format, type Said } from './fake-provider-formats.ts'
import { afterTest } from './scratch.ts'

export { FAKE_USAGE } from './fake-provider-formats.ts'
export type { FaultName }

export interface FakeCall {
  model: string
  /** The text of the last user message. */
  prompt: string
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into the bodies of five formats
  body: any
  headers: IncomingHttpHeaders
  path: string
  /** Counted from 0 over all models. */
  index: number
}

export interface FakeAnswer {
  text?: string
  reasoning?: string
  toolCalls?: { id?: string | null; name: string; input: unknown }[]
  finish?: Said['finish']
  fault?: FaultName
  delayMs?: number
  /** `false` leaves the token counts out. */
  usage?: boolean
  /** Overrides what the request asked for. */
  stream?: boolean
  /** Sent as it is, in place of a reply. */
  raw?: { status?: number; headers?: Record<string, string>; body: unknown }
}

export interface FakeOptions {
  respond?(call: FakeCall): FakeAnswer | Promise<FakeAnswer>
  models?: string[]
  /** If set, any other key is refused. */
  key?: string
}

/** A loopback server that speaks every provider's format, and misbehaves on demand. */
export async function startFakeProvider({
  respond = () => ({}),
  models = ['fake-large', 'fake-small'],
  key,
}: FakeOptions = {}) {
  const calls: FakeCall[] = []
  const { origin, server, close } = await serve(async (request, response) => {
    const { url: path = '', headers } = request
    const format = formatOf(path, headers)
    const given = String(
      headers['x-api-key'] ?? headers['x-goog-api-key'] ?? headers.authorization?.slice(7) ?? '',
    )
    const isRefused = key !== undefined && given !== key
    if (request.method === 'GET') {
      if (isRefused) return FAULTS['bad-key']({ response, format, key: given })
      return send(response, ...listing(path, format, models))
    }
    const sent = await text(request).catch(() => null)
    if (sent === null) return
    const body = JSON.parse(sent)
    const model = body.model ?? decodeURIComponent(/models\/([^:]+)/.exec(path)?.[1] ?? '')
    const call = { model, prompt: promptIn(body), body, headers, path, index: calls.length }
    calls.push(call)
    const answer: FakeAnswer = isRefused ? { fault: 'bad-key' } : await respond(call)
    if (answer.delayMs) await wait(answer.delayMs, undefined, { ref: false })
    const stream = answer.stream ?? (body.stream === true || path.includes(':stream'))
    const said = saidFrom(answer, model)
    if (answer.raw) send(response, answer.raw.status ?? 200, answer.raw.body, answer.raw.headers)
    else if (answer.fault)
      FAULTS[answer.fault]({ response, format, stream, said, key: given, prompt: call.prompt })
    else send(response, 200, bodyOf(format, said, stream))
  })
  let connections = 0
  server.on('connection', () => connections++)
  return { url: `${origin}/v1`, calls, close, connections: () => connections }
}

/** Any HTTP server on loopback, closed after the test. */
export async function serve(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve())
      server.closeAllConnections()
    })
  afterTest(close)
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, server, close }
}

export function saidFrom(
  { text, reasoning, toolCalls = [], finish, usage = true }: FakeAnswer,
  model: string,
): Said {
  return {
    model: `${model}-0001`,
    text: text ?? (toolCalls.length > 0 ? '' : 'ok'),
    reasoning,
    toolCalls: toolCalls.map((call, index) => ({ ...call, id: call.id ?? `call-${index}` })),
    finish: finish ?? (toolCalls.length > 0 ? 'tool-calls' : 'stop'),
    hasUsage: usage,
  }
}

function formatOf(path: string, headers: IncomingHttpHeaders): Format {
  if (path.includes('/v1beta/models')) return 'gemini'
  if (/\/api\/(chat|tags)$/.test(path)) return 'ollama'
  if (headers['anthropic-version']) return 'anthropic'
  return path.includes('/responses') ? 'responses' : 'chat'
}

function listing(path: string, format: Format, models: string[]): [number, object] {
  if (path.endsWith('/key')) return [200, { data: {} }]
  if (!/\/(models|tags)(\?|$)/.test(path)) return [404, { error: 'No such path.' }]
  if (format === 'gemini') return [200, { models: models.map((name) => ({ name: `models/${name}` })) }]
  if (format === 'ollama') return [200, { models: models.map((name) => ({ name })) }]
  return [200, { data: models.map((id) => ({ id })) }]
}

function promptIn(body: FakeCall['body']): string {
  if (typeof body.input === 'string') return body.input
  const message = (body.messages ?? body.input ?? body.contents).findLast(({ role }) => role === 'user')
  const content = message?.content ?? message?.parts ?? ''
  return typeof content === 'string' ? content : content.flatMap((part) => part.text ?? []).join('\n')
}
