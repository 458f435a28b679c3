interface Line {
  running: Promise<unknown>
  next?: Promise<unknown>
}

const linesOf = new WeakMap<object, Map<string, Line>>()

/**
 * Runs one `read` of a key at a time. All who ask meanwhile share the next, which sees what they have written.
 * A window asks again at every change, which during a run can be more often than a large suite is summed up.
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
