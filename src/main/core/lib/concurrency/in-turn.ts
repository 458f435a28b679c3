interface Line {
  running: Promise<unknown>
  next?: Promise<unknown>
}

const linesOf = new WeakMap<object, Map<string, Line>>()

/**
 * Runs one `read` for a key at a time. Callers who ask meanwhile share the next read, which sees what they wrote.
 * During a run, a window can ask for a leaderboard faster than a large one is computed.
 */
export function inTurn(owner: object, key: string, read: () => Promise<unknown>): Promise<unknown> {
  const lines = linesOf.get(owner) ?? new Map<string, Line>()
  linesOf.set(owner, lines)
  const line = lines.get(key)
  if (!line) {
    const running = read().finally(() => lines.delete(key))
    lines.set(key, { running })
    return running
  }
  const again = (): Promise<unknown> => inTurn(owner, key, read)
  line.next ??= line.running.then(again, again)
  return line.next
}
