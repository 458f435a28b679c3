import { useRef, useState } from 'react'
import { finishBeforeLock } from '../app/sitting.ts'

export interface DraftKeeper<Draft> {
  keep(draft: Draft): void
  /** Resolves once everything kept so far has been written. */
  settled(): Promise<void>
  error: Error | null
}

/** Writes every change to the vault at once and in order. A write that a newer one has overtaken is passed over. */
export function useDraftKeeper<Draft>(write: (draft: Draft) => Promise<unknown>): DraftKeeper<Draft> {
  const [error, setError] = useState<Error | null>(null)
  const { current: writes } = useRef({ queue: Promise.resolve(), count: 0 })
  return {
    error,
    settled: () => writes.queue,
    keep(draft) {
      const turn = ++writes.count
      writes.queue = writes.queue.then(async () => {
        if (turn === writes.count) await write(draft).then(() => setError(null), setError)
      })
      finishBeforeLock(writes.queue)
    },
  }
}
