import type { Exchange } from '#shared/model/calls.ts'
import type { ModelRequest, Reply } from './call.ts'
import type { ProviderConnection } from './connection.ts'
import type { Fault } from './fault.ts'
import { readResponse } from './read-response.ts'
import { SCRUBBED_WIRE } from './recorded.ts'
import type { Scrubber } from './scrub.ts'

export interface HttpAttempt {
  exchange: Exchange
  result: { kind: 'reply'; reply: Reply } | { kind: 'cancelled'; cause: string } | Fault
}

/** Sends a body once, and records it. `null` if it was cancelled before anything was sent. */
export async function attempt(
  connection: ProviderConnection,
  request: ModelRequest,
  body: string,
  signal: AbortSignal,
  now: () => number,
): Promise<HttpAttempt | null> {
  const { adapter, scrubber } = connection
  const path = adapter.path(request)
  const transfer = await connection.send(path, body, request.timeoutMs, signal, {
    headers: request.verbatim?.headers,
    budgetMs: request.stream ? request.budgetMs : undefined,
  })
  if (!transfer) return null
  const { broken, ...received } = transfer
  const exchange: Exchange = {
    wire: adapter.name,
    url: connection.urlOf(path),
    request: scrubber.exact(body),
    ...received,
    fault: null,
    retryDelayMs: null,
  }
  const result: HttpAttempt['result'] =
    broken === 'cancelled'
      ? { kind: 'cancelled', cause: 'cancelled' }
      : (broken ?? readResponse(adapter, { ...received, request: body }, now()))
  if (result.kind === 'reply') return withoutKey(exchange, result.reply, scrubber)
  return {
    exchange: { ...exchange, response: scrubber.thorough(exchange.response), fault: result.cause },
    result,
  }
}

// A key that a stream spelt out across several events shows only once they are joined.
function withoutKey(exchange: Exchange, reply: Reply, scrubber: Scrubber): HttpAttempt {
  const joined = JSON.stringify(reply)
  const response = scrubber.exact(joined)
  if (response === joined) return { exchange, result: { kind: 'reply', reply } }
  return {
    exchange: { ...exchange, wire: SCRUBBED_WIRE, response },
    result: { kind: 'reply', reply: JSON.parse(response) },
  }
}
