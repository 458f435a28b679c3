/** Cuts a stream of bytes into lines, and calls `onLine` with each. */
export function createLineReader(onLine) {
  let pending = ''
  return {
    push(chunk) {
      const parts = chunk.toString('utf8').split(/\r?\n/)
      parts[0] = pending + parts[0]
      pending = parts.pop()
      for (const line of parts) onLine(line)
    },
    end() {
      if (pending) onLine(pending)
      pending = ''
    },
  }
}
