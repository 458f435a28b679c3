import { randomBytes } from 'node:crypto'

/**
 * Opaque names for holdouts. They are random and made afresh for each export,
 * so that neither their order nor an earlier export says which task one stands for.
 */
export function freshHandles<Key>(keys: Iterable<Key>): Map<Key, string> {
  const handles = new Map<Key, string>()
  const taken = new Set<string>()
  for (const key of keys) {
    let handle: string
    do handle = `H-${randomBytes(4).toString('hex').toUpperCase()}`
    while (taken.has(handle))
    taken.add(handle)
    handles.set(key, handle)
  }
  return handles
}
