/** Cuts a stream of bytes into lines, and calls `onLine` with each. */
export function createLineReader(onLine) {
  const chunks = []
  return {
    push(chunk) {
      chunks.push(chunk)
    },
    end() {
      const lines = Buffer.concat(chunks.splice(0)).toString('utf8').split(/\r?\n/)
      if (lines.at(-1) === '') lines.pop()
      for (const line of lines) onLine(line)
    },
  }
}
