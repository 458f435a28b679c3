import type { Exchange } from '#shared/model/calls.ts'
import type { ModelRequest, Reply, Usage } from './call.ts'
import type { ProviderConnection } from './connection.ts'
import type { Fault } from './fault.ts'
import { readResponse, succeeded } from './read-response.ts'
import { SCRUBBED_WIRE } from './recorded.ts'
import type { Scrubber } from './scrub.ts'

export interface HttpAttempt {
  exchange: Exchange
  /** What it used, `unknown` if it may be billed and doesn't say for what, or `null` if the server turned it away. */
  usage: Usage | 'unknown' | null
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
  const path = adapter.path(request, connection.base)
  const transfer = await connection.send(path, body, request.timeoutMs, signal, {
    headers: request.verbatim?.headers,
    budgetMs: request.budgetMs,
  })
  if (!transfer) return null
  const { broken, wasSent, ...received } = transfer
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
  if (result.kind === 'reply') return { ...withoutKey(exchange, result.reply, scrubber), usage: result.reply }
  const { status } = received
  // A gateway that gives up waiting leaves the model at work.
  const mayBeBilled = wasSent && (status === null || succeeded(status) || status === 504 || status === 524)
  return {
    usage: ('usage' in result && result.usage) || (mayBeBilled ? 'unknown' : null),
    exchange: { ...exchange, response: scrubber.thorough(exchange.response), fault: result.cause },
    result,
  }
}

// A key that a stream spelt out across several events shows only once they are joined.
function withoutKey(exchange: Exchange, reply: Reply, scrubber: Scrubber): Omit<HttpAttempt, 'usage'> {
  const joined = JSON.stringify(reply)
  const response = scrubber.exact(joined)
  if (response === joined) return { exchange, result: { kind: 'reply', reply } }
  return {
    exchange: { ...exchange, wire: SCRUBBED_WIRE, response },
    result: { kind: 'reply', reply: JSON.parse(response) },
  }
}
