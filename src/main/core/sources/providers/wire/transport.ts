import type { Dispatcher } from 'undici'
import Pool from 'undici/lib/dispatcher/pool.js'
import { createSlots } from '#core/lib/concurrency/slots.ts'
import type { Endpoint } from './call.ts'
import { trusting } from './certificates.ts'
import { CUT_AT_BUDGET, type Fault, final, passing } from './fault.ts'
import { networkFault } from './network-fault.ts'

const MIB = 2 ** 20
export const RESPONSE_LIMIT_BYTES = 64 * MIB
const LONGEST_TIMER_MS = 2 ** 31 - 1
const KEPT_HEADERS = [
  'content-type',
  'date',
  'request-id',
  'x-request-id',
  'retry-after',
  'retry-after-ms',
  'x-should-retry',
]

export interface Message {
  path: string
  headers: Record<string, string>
  /** `null` makes it a GET. */
  body: string | null
  timeoutMs: number
  budgetMs?: number
}

export interface Transfer {
  status: number | null
  headers: Record<string, string>
  response: string
  latencyMs: number
  /** Whether the request left for a server, which may then bill it. */
  wasSent: boolean
  /** Why the response did not arrive whole. */
  broken: Fault | 'cancelled' | null
}

export interface Transport {
  /** `null` if it was cancelled while waiting for a connection. */
  send(message: Message, signal: AbortSignal | undefined): Promise<Transfer | null>
  close(): Promise<void>
}

export async function openTransport(
  origin: string,
  proxy: URL | null,
  { connections: size, authorities }: Pick<Endpoint, 'connections' | 'authorities'>,
): Promise<Transport> {
  const connections = Math.max(1, Math.floor(size) || 1)
  // HTTP/2 would put every call on one connection, where a single reset fails them all.
  const options = { connections, allowH2: false, keepAliveTimeout: 4000 }
  const tls = [origin, proxy?.href].some((each) => each?.startsWith('https:'))
    ? { secureContext: trusting(authorities) }
    : undefined
  const dispatcher = proxy
    ? await throughProxy(proxy, options, tls)
    : new Pool(origin, { ...options, connect: tls })
  const slots = createSlots(connections)
  return {
    async send(message, signal) {
      if (!(await slots.take(signal))) return null
      try {
        return signal?.aborted ? null : await transfer(dispatcher, origin, message, signal)
      } finally {
        slots.release()
      }
    },
    close: () => dispatcher.destroy(),
  }
}

// Tunnelling needs the whole of undici, so only users of a proxy wait for it to load.
async function throughProxy(proxy: URL, options: Pool.Options, tls: object | undefined): Promise<Dispatcher> {
  const { ProxyAgent } = await import('undici')
  return new ProxyAgent({
    ...options,
    uri: proxy.href,
    requestTls: tls,
    proxyTls: tls,
    factory: (origin, given) => new Pool(origin, { ...given, ...options }),
  })
}

function transfer(
  dispatcher: Dispatcher,
  origin: string,
  message: Message,
  signal?: AbortSignal,
): Promise<Transfer> {
  return new Promise((resolve) => {
    const { path, headers, body, timeoutMs, budgetMs = Number.POSITIVE_INFINITY } = message
    const startedAt = performance.now()
    const chunks: Buffer[] = []
    let head: Pick<Transfer, 'status' | 'headers'> = { status: null, headers: {} }
    let controller: Dispatcher.DispatchController | undefined
    let bytes = 0
    let isOver = false

    const end = (broken: Transfer['broken'], keptBytes = bytes): void => {
      if (isOver) return
      isOver = true
      clearTimeout(deadline)
      signal?.removeEventListener('abort', cancel)
      const latencyMs = Math.round(performance.now() - startedAt)
      resolve({
        ...head,
        response: Buffer.concat(chunks, keptBytes).toString(),
        latencyMs,
        wasSent: controller !== undefined,
        broken,
      })
    }
    const abandon = (broken: Transfer['broken'], keptBytes?: number): void => {
      end(broken, keptBytes)
      controller?.abort(new Error('Abandoned'))
    }
    const cancel = (): void => abandon('cancelled')
    // A server that was never reached was not slow to answer.
    const expire = (): void =>
      abandon(
        controller
          ? budgetMs < timeoutMs
            ? final(CUT_AT_BUDGET)
            : timedOut(timeoutMs)
          : passing('no connection'),
      )
    const deadline = setTimeout(expire, Math.min(timeoutMs, budgetMs, LONGEST_TIMER_MS))
    signal?.addEventListener('abort', cancel)

    dispatcher.dispatch(
      // undici's own time-outs would end any call at five minutes.
      {
        origin,
        path,
        method: body === null ? 'GET' : 'POST',
        headers,
        body,
        headersTimeout: 0,
        bodyTimeout: 0,
      },
      {
        onRequestStart(started) {
          controller = started
          if (isOver) abandon(null)
        },
        onResponseStart(_, status, received) {
          if (status >= 200) head = { status, headers: keptHeaders(received) }
        },
        onResponseData(_, chunk) {
          chunks.push(chunk)
          bytes += chunk.length
          if (bytes > RESPONSE_LIMIT_BYTES)
            abandon(final(`response over ${RESPONSE_LIMIT_BYTES / MIB} MB`), MIB)
        },
        onResponseEnd: () => end(null),
        onResponseError: (_, error) => end(networkFault(error)),
      },
    )
  })
}

function timedOut(timeoutMs: number): Fault {
  return {
    kind: 'passing',
    cause: `timed out after ${timeoutMs / 1000} s`,
    detail: null,
    hintMs: null,
    timedOut: true,
  }
}

function keptHeaders(received: Record<string, string | string[] | undefined>): Record<string, string> {
  const kept: Record<string, string> = {}
  for (const name of KEPT_HEADERS) if (received[name] !== undefined) kept[name] = String(received[name])
  return kept
}
