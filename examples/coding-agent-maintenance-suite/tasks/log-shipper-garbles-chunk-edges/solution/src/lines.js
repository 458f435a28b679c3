import { StringDecoder } from 'node:string_decoder'

/** Cuts a stream of bytes into lines, and calls `onLine` with each. */
export function createLineReader(onLine) {
  const decoder = new StringDecoder('utf8')
  let pending = ''
  return {
    push(chunk) {
      // Join before splitting: a chunk may end between the CR and the LF.
      const parts = (pending + decoder.write(chunk)).split(/\r?\n/)
      pending = parts.pop()
      for (const line of parts) onLine(line)
    },
    end() {
      pending += decoder.end()
      if (pending) onLine(pending)
      pending = ''
    },
  }
}
