import { createLineReader } from './lines.js'
import { toRecord } from './record.js'

export async function ship(stream, send) {
  const reader = createLineReader((line) => send(toRecord(line)))
  for await (const chunk of stream) reader.push(chunk)
  reader.end()
}
