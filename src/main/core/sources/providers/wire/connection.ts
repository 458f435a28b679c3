import type { Adapter } from './adapter.ts'
import { type Environment, parseBaseUrl, proxyFor } from './address.ts'
import type { Endpoint } from './call.ts'
import type { Fault } from './fault.ts'
import { succeeded } from './read-response.ts'
import { adapterFor } from './registry.ts'
import { type Scrubber, scrubberOf } from './scrub.ts'
import { type Message, openTransport, type Transfer } from './transport.ts'

const UNSENDABLE_KEY: Fault = {
  kind: 'key',
  cause: 'the key has a line break or a non-ASCII character',
  detail: null,
}

/** An endpoint made ready: the key goes out in its headers, and is taken out of whatever comes back. */
export interface ProviderConnection {
  adapter: Adapter
  base: URL
  scrubber: Scrubber
  urlOf(path: string): string
  /** `null` if it was cancelled before anything was sent. */
  send(
    path: string,
    body: string | null,
    timeoutMs: number,
    signal: AbortSignal,
    more?: Partial<Pick<Message, 'headers' | 'budgetMs'>>,
  ): Promise<Transfer | null>
  close(): Promise<void>
}

export async function connect(endpoint: Endpoint, env: Environment): Promise<ProviderConnection> {
  const adapter = adapterFor(endpoint)
  const base = parseBaseUrl(endpoint.baseUrl)
  const root = adapter.root(base.pathname.replace(/\/+$/, ''), base)
  const key = endpoint.key?.trim() || null
  const isSendable = !/[^ -~]/.test(key ?? '')
  const scrubber = scrubberOf(key, endpoint.headers)
  const headers = {
    'content-type': 'application/json',
    'accept-encoding': 'identity',
    'user-agent': 'holdfast',
    ...adapter.settingHeaders,
    ...adapter.headers(key),
    ...Object.fromEntries(
      Object.entries(endpoint.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
    ),
  }
  // Some gateways need a query, such as an API version, on every call.
  const locate = (path: string): string =>
    root + path + (path.includes('?') ? base.search.replace('?', '&') : base.search)
  const transport = await openTransport(base.origin, proxyFor(base, endpoint.proxy, env), endpoint)
  return {
    adapter,
    base,
    scrubber,
    urlOf: (path) => scrubber.exact(base.origin + locate(path)),
    async send(path, body, timeoutMs, signal, more) {
      if (!isSendable)
        return {
          status: null,
          headers: {},
          response: '',
          latencyMs: 0,
          wasSent: false,
          broken: UNSENDABLE_KEY,
        }
      const transfer = await transport.send(
        {
          path: locate(path),
          headers: { ...headers, ...more?.headers },
          body,
          timeoutMs,
          budgetMs: more?.budgetMs,
        },
        signal,
      )
      if (!transfer) return null
      for (const [name, value] of Object.entries(transfer.headers))
        transfer.headers[name] = scrubber.exact(value)
      transfer.response = scrubber.exact(transfer.response)
      // An error's status stands even if its body was cut off.
      if (transfer.status !== null && !succeeded(transfer.status) && transfer.broken !== 'cancelled')
        transfer.broken = null
      return transfer
    },
    close: transport.close,
  }
}
