export interface Slots {
  /** Resolves to `false`, holding nothing, if the signal fires first. */
  take(signal: AbortSignal | undefined): Promise<boolean> | boolean
  release(): void
}

/** Calls queue here and not in the pool, so that waiting counts towards neither a deadline nor a latency. */
export function createSlots(count: number): Slots {
  let free = count
  const waiting = new Set<() => void>()
  return {
    take(signal) {
      if (signal?.aborted) return false
      if (free > 0) {
        free -= 1
        return true
      }
      return new Promise((resolve) => {
        const leave = (hasSlot: boolean): void => {
          waiting.delete(admit)
          signal?.removeEventListener('abort', giveUp)
          resolve(hasSlot)
        }
        const admit = (): void => leave(true)
        const giveUp = (): void => leave(false)
        waiting.add(admit)
        signal?.addEventListener('abort', giveUp)
      })
    },
    release() {
      const [next] = waiting
      if (next) next()
      else free += 1
    },
  }
}
