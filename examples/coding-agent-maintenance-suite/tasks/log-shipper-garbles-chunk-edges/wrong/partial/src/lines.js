import { StringDecoder } from 'node:string_decoder'

/** Cuts a stream of bytes into lines, and calls `onLine` with each. */
export function createLineReader(onLine) {
  const decoder = new StringDecoder('utf8')
  let pending = ''
  return {
    push(chunk) {
      const parts = decoder.write(chunk).split(/\r?\n/)
      parts[0] = pending + parts[0]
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
