import type { Exchange } from '#shared/model/calls.ts'
import type { Endpoint, ModelRequest, Reply } from './call.ts'
import { turnsOf } from './conversation.ts'
import { readResponse } from './read-response.ts'
import { adapterFor, adapterNamed } from './registry.ts'

/** Marks a stream that spelt out the key across its events. The scrubbed reply is recorded in its place. */
export const SCRUBBED_WIRE = 'scrubbed-reply'

/** The reply that an attempt brought, read afresh from its record. `null` if it brought none. */
export function replyFromExchange(exchange: Exchange): Reply | null {
  if (exchange.fault !== null) return null
  if (exchange.wire === SCRUBBED_WIRE) return JSON.parse(exchange.response)
  const adapter = adapterNamed(exchange.wire)
  const reading = adapter && readResponse(adapter, exchange, 0)
  return reading?.kind === 'reply' ? reading.reply : null
}

/** The exact body of a call. Throws if a message has an image that can't be sent. */
export function requestBodyFor(endpoint: Pick<Endpoint, 'kind' | 'api'>, request: ModelRequest): string {
  if (request.verbatim) return JSON.stringify(request.verbatim.body)
  const adapter = adapterFor(endpoint)
  return JSON.stringify({
    ...adapter.settings(request),
    ...adapter.content(turnsOf(request.messages), request),
  })
}
