import { createParser } from 'eventsource-parser'
import { recordOf } from '#core/lib/documents/loose.ts'
import type { Fields } from './adapter.ts'

/**
 * The JSON documents in a body, or `null` if any is broken. The framing is told from the body itself,
 * because servers ignore `stream` and mislabel what they send.
 */
export function documentsIn(body: string): Fields[] | null {
  const text = body.trimStart()
  if (text[0] !== '{' && text[0] !== '[') return parseAll(eventsIn(text))
  return parseAll([text]) ?? parseAll(text.split('\n').filter((line) => line.trim()))
}

function eventsIn(text: string): string[] {
  const events: string[] = []
  const parser = createParser({
    onEvent({ event, data }) {
      if (data.trim() === '' || data.trim() === '[DONE]') return
      events.push(event === 'error' && !data.includes('"error"') ? asError(data) : data)
    },
  })
  // The last event may lack its blank line. If it was cut short, it fails to parse.
  parser.feed(`${text}\n\n`)
  return events
}

function asError(data: string): string {
  return JSON.stringify({ error: parseAll([data])?.[0] ?? data })
}

function parseAll(texts: string[]): Fields[] | null {
  try {
    return texts.flatMap((text) => JSON.parse(text)).map(recordOf)
  } catch {
    return null
  }
}
