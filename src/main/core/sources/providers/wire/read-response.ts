import { answerStartIn, withoutReasoningTags } from '#core/benchmark/scoring/inline-reasoning.ts'
import type { Exchange } from '#shared/model/calls.ts'
import type { Adapter, Fields } from './adapter.ts'
import type { Reply } from './call.ts'
import { documentsIn } from './documents.ts'
import { type Fault, passing } from './fault.ts'
import { faultIn } from './reply-fields.ts'
import { serverFault } from './server-fault.ts'

export type HttpResponse = Pick<Exchange, 'status' | 'headers' | 'response'>

export function succeeded(status: number | null): boolean {
  return status !== null && status >= 200 && status < 300
}

/** The one reading of a response, for live calls and replays alike. */
export function readResponse(
  adapter: Adapter,
  exchange: HttpResponse & Pick<Exchange, 'request'>,
  now: number,
): { kind: 'reply'; reply: Reply } | Fault {
  const documents = soundDocuments(exchange, now)
  if (!Array.isArray(documents)) return documents
  const reading = adapter.read(documents, exchange.request)
  switch (reading.kind) {
    case 'reply': {
      const fault = faultIn(reading.reply)
      return fault
        ? { ...fault, usage: reading.reply }
        : { kind: 'reply', reply: withReasoningApart(reading.reply) }
    }
    case 'error':
      return serverFault(200, exchange.headers, reading.error, now)
    case 'unfinished':
      return passing('no finish reason')
    case 'empty':
      return passing('empty reply')
  }
}

/** Many servers leave reasoning in the text, in tags. */
function withReasoningApart(reply: Reply): Reply {
  const start = answerStartIn(reply.text)
  if (start === 0) return reply
  const reasoning = [reply.reasoning, withoutReasoningTags(reply.text.slice(0, start))]
    .filter(Boolean)
    .join('\n\n')
  return { ...reply, text: reply.text.slice(start), reasoning: reasoning || null }
}

/** The body's documents, unless the status or the body itself says that something went wrong. */
export function soundDocuments({ status, headers, response }: HttpResponse, now: number): Fields[] | Fault {
  const documents = documentsIn(response)
  const failure = documents?.find(
    ({ error, type, object }) => error || type === 'error' || object === 'error',
  )
  if (failure || !succeeded(status)) {
    const plainText = response.trimStart().startsWith('<') ? null : response.trim()
    return serverFault(status ?? 500, headers, failure?.error || failure || documents?.[0] || plainText, now)
  }
  if (!documents) return passing('truncated body')
  if (documents.length > 0) return documents
  return response.trim()
    ? passing('unreadable body', 'It is not JSON. Check the base URL.')
    : passing('empty body')
}
