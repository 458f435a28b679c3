import type { ServerResponse } from 'node:http'
import { bodyOf, FORMATS, type Format, framed, type Said } from './fake-provider-formats.ts'

export interface Scene {
  response: ServerResponse
  format: Format
  stream: boolean
  said: Said
  /** Error bodies echo both, as real ones can. */
  key: string
  prompt: string
}

export function send(response: ServerResponse, status: number, body: unknown, headers = {}) {
  const text = typeof body === 'string' ? body : JSON.stringify(body)
  const type = /^(data|event)?:/.test(text) ? 'text/event-stream' : 'application/json'
  response.writeHead(status, { 'content-type': type, ...headers }).end(text)
}

function errorBody(format: Format, code: number, type: string, message: string, details?: unknown) {
  if (format === 'ollama') return { error: message }
  if (format === 'gemini') return { error: { code, message, status: type.toUpperCase(), details } }
  if (format === 'anthropic') return { type: 'error', error: { type, message, details } }
  return { error: { type, code: type, message } }
}

function refuse(
  { response, format, prompt }: Scene,
  status: number,
  type: string,
  headers = {},
  details?: unknown,
) {
  send(response, status, errorBody(format, status, type, `Could not serve "${prompt}".`, details), headers)
}

function firstHalf({ format, said, stream }: Scene) {
  const whole = stream ? framed(format, FORMATS[format](said).opening) : bodyOf(format, said, false)
  return whole.slice(0, whole.length / 2)
}

const throttle = (scene: Scene, headers: object) => refuse(scene, 429, 'rate_limit_error', headers)

export const FAULTS = {
  disconnect: ({ response }: Scene) => response.destroy(),
  reset: ({ response }: Scene) => response.socket?.resetAndDestroy(),
  /** The connection drops halfway through the body. */
  'cut-short': (scene: Scene) =>
    scene.response.writeHead(200).write(firstHalf(scene), () => scene.response.destroy()),
  /** Half a body, in an HTTP response that ends properly. */
  truncated: (scene: Scene) => send(scene.response, 200, firstHalf(scene)),
  empty: ({ response }: Scene) => send(response, 200, ''),
  'no-finish': ({ response, format, said }: Scene) =>
    send(response, 200, framed(format, FORMATS[format](said).opening)),
  hang: () => {},
  stall: (scene: Scene) => scene.response.writeHead(200).write(firstHalf(scene)),
  /** Asks for 20 ms. */
  throttle(scene: Scene) {
    if (scene.format !== 'gemini') return throttle(scene, { 'retry-after-ms': '20' })
    refuse(scene, 429, 'resource_exhausted', {}, [
      {
        '@type': 'type.googleapis.com/google.rpc.QuotaFailure',
        violations: [{ quotaId: 'RequestsPerMinute' }],
      },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '0.02s' },
    ])
  },
  'throttle-seconds': (scene: Scene) => throttle(scene, { 'retry-after': '2' }),
  /** Asks for 3 s, by a clock that is years behind. */
  'throttle-date': (scene: Scene) =>
    throttle(scene, {
      date: 'Wed, 01 Jan 2020 00:00:00 GMT',
      'retry-after': 'Wed, 01 Jan 2020 00:00:03 GMT',
    }),
  'server-error': (scene: Scene) => refuse(scene, 500, 'api_error'),
  overloaded: (scene: Scene) => refuse(scene, scene.format === 'anthropic' ? 529 : 503, 'overloaded_error'),
  'bad-gateway': ({ response }: Scene) =>
    send(response, 502, '<html>Bad gateway</html>', { 'content-type': 'text/html' }),
  'error-in-200'({ response, format, stream, said, prompt }: Scene) {
    const body = errorBody(format, 503, 'overloaded_error', `Could not serve "${prompt}".`)
    const failed = { status: 'failed', error: body.error, output: [] }
    if (!stream) return send(response, 200, format === 'responses' ? failed : body)
    const last = format === 'responses' ? { type: 'response.failed', response: failed } : body
    send(response, 200, framed(format, [...FORMATS[format](said).opening, last]))
  },
  'bad-request': (scene: Scene) => refuse(scene, 400, 'invalid_request_error'),
  forbidden: (scene: Scene) => refuse(scene, 403, 'permission_error'),
  'not-found': (scene: Scene) => refuse(scene, 404, 'not_found_error'),
  'not-supported': (scene: Scene) => refuse(scene, 501, 'not_supported_error'),
  redirect: ({ response }: Scene) => send(response, 307, '', { location: '/elsewhere/chat/completions' }),
  'bad-key'({ response, format, key }: Scene) {
    const message = `Refused ${key}, also known as ${key.slice(0, 6)}*****${key.slice(-4)}.`
    const status = format === 'gemini' ? 400 : 401
    const details = format === 'gemini' ? [{ reason: 'API_KEY_INVALID' }] : undefined
    send(response, status, errorBody(format, status, 'invalid_argument', message, details))
  },
  quota(scene: Scene) {
    if (scene.format === 'ollama') refuse(scene, 402, '')
    else if (scene.format === 'gemini')
      refuse(scene, 429, 'resource_exhausted', {}, [{ violations: [{ quotaId: 'RequestsPerDay' }] }])
    else if (scene.format === 'anthropic')
      refuse(scene, 429, 'rate_limit_error', {}, { error_code: 'enforced_spend_limit_reached' })
    else refuse(scene, 429, 'insufficient_quota')
  },
}

export type FaultName = keyof typeof FAULTS
