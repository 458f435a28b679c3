import { setTimeout as wait } from 'node:timers/promises'
import { toFailure } from '#core/lib/errors/failure.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Exchange } from '#shared/model/calls.ts'
import type { Environment } from './address.ts'
import { attempt, type HttpAttempt } from './attempt.ts'
import { delayAfter } from './backoff.ts'
import type { CallEnding, CallOutcome, Endpoint, ModelRequest } from './call.ts'
import { connect, type ProviderConnection } from './connection.ts'
import { explain } from './explain.ts'
import { listModels } from './list-models.ts'
import { adapterFor } from './registry.ts'
import { requestBodyFor, settingsOf } from './request-body.ts'

export interface ClientPorts {
  random?: () => number
  /** Ends early, by resolving or rejecting, when the signal fires. */
  sleep?: (ms: number, signal: AbortSignal) => Promise<unknown>
  /** Milliseconds since the epoch, for a hint that is given as a date. */
  now?: () => number
  env?: Environment
}

export interface Retry {
  /** The attempt that failed, counted from 1. */
  attempt: number
  /** Never quotes the response. */
  cause: string
  delayMs: number
}

export interface CallOptions {
  signal?: AbortSignal
  maxRetries: number
  onRetry?(retry: Retry): void
  /** Asked for only before a wait. Its signal cancels the call there, and never an attempt that is under way. */
  stopWaiting?(cause: string): AbortSignal
  /** Asked before each attempt. `null` cancels the call; otherwise its answer is told what the attempt used. */
  admit?(body: string): Promise<((usage: HttpAttempt['usage']) => void) | null>
}

export interface Client {
  /** Never rejects. */
  complete(request: ModelRequest, options: CallOptions): Promise<CallOutcome>
  listModels(signal?: AbortSignal): Promise<string[]>
  /** Cancels any call that is still going. */
  close(): Promise<void>
}

export function createClient(endpoint: Endpoint, ports: ClientPorts = {}): Client {
  const { random = Math.random, now = Date.now, env = process.env } = ports
  const sleep = ports.sleep ?? ((ms, signal) => wait(ms, undefined, { signal }))
  const adapter = adapterFor(endpoint)
  const closing = new AbortController()
  const linked = new WeakMap<AbortSignal, AbortSignal>()
  let opening: Promise<ProviderConnection> | undefined

  function open(): Promise<ProviderConnection> {
    if (closing.signal.aborted) throw new HoldfastError('cancelled', 'The connection is closed.')
    opening ??= connect(endpoint, env)
    return opening
  }

  // A run passes one signal to thousands of calls, and linking signals is slow.
  function orClosed(signal: AbortSignal | undefined): AbortSignal {
    if (!signal) return closing.signal
    const either = linked.get(signal) ?? AbortSignal.any([signal, closing.signal])
    linked.set(signal, either)
    return either
  }

  async function persist(
    request: ModelRequest,
    options: CallOptions,
    signal: AbortSignal,
    exchanges: Exchange[],
  ): Promise<CallEnding> {
    const connection = await open()
    const body = requestBodyFor(endpoint, request)
    for (let count = 1; !signal.aborted; count++) {
      const settle = await options.admit?.(body)
      if (settle === null) break
      const tried = await attempt(connection, request, body, signal, now).catch((error: unknown) => {
        settle?.('unknown')
        throw error
      })
      settle?.(tried?.usage ?? null)
      if (!tried) break
      const { exchange, result } = tried
      exchanges.push(exchange)
      if (result.kind === 'reply') return { ...result, latencyMs: exchange.latencyMs }
      if (result.kind === 'cancelled') break
      if (result.kind !== 'passing' || !(count <= options.maxRetries)) {
        const message = explain(result, count, connection.scrubber)
        if (result.kind === 'key' || result.kind === 'quota')
          return { kind: 'pause', cause: result.kind, message }
        if (result.kind === 'final' && result.endedBy)
          return { kind: 'error', message, timedOut: false, endedBy: result.endedBy }
        return { kind: 'error', message, timedOut: result.kind === 'passing' && result.timedOut }
      }
      exchange.retryDelayMs = delayAfter(count, result.hintMs, random())
      options.onRetry?.({ attempt: count, cause: result.cause, delayMs: exchange.retryDelayMs })
      const stop = options.stopWaiting?.(result.cause)
      await sleep(exchange.retryDelayMs, stop ? AbortSignal.any([signal, stop]) : signal).catch((error) => {
        if (!stop?.aborted) throw error
      })
      if (stop?.aborted) break
    }
    return { kind: 'cancelled' }
  }

  return {
    async complete(request, options) {
      const signal = orClosed(options.signal)
      const exchanges: Exchange[] = []
      const settings = settingsOf(adapter, request)
      try {
        return { exchanges, settings, ...(await persist(request, options, signal, exchanges)) }
      } catch (error) {
        if (signal.aborted) return { exchanges, settings, kind: 'cancelled' }
        return { exchanges, settings, kind: 'error', message: toFailure(error).message, timedOut: false }
      }
    },
    listModels: async (signal) => listModels(await open(), orClosed(signal)),
    async close() {
      closing.abort()
      const connection = await opening?.catch(() => undefined)
      await connection?.close()
    },
  }
}
