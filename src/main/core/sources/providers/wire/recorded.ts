import type { Exchange } from '#shared/model/calls.ts'
import type { Reply } from './call.ts'
import { readResponse } from './read-response.ts'
import { adapterNamed } from './registry.ts'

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
