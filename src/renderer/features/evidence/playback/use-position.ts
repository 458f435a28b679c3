import { useEffect, useState } from 'react'

export interface Position {
  at: number
  isPlaying: boolean
  /** Pauses too. */
  moveTo(at: number): void
  /** From the start, if it is at the end. */
  toggle(): void
}

const STEP_MS = 900

export function usePosition(last: number): Position {
  const [{ at, isPlaying }, setState] = useState({ at: 0, isPlaying: false })
  useEffect(() => {
    if (!isPlaying) return undefined
    const timer = setTimeout(() => setState({ at: at + 1, isPlaying: at + 1 < last }), STEP_MS)
    return () => clearTimeout(timer)
  }, [at, isPlaying, last])
  return {
    at,
    isPlaying,
    moveTo: (to) => setState({ at: Math.max(0, Math.min(last, to)), isPlaying: false }),
    toggle: () => setState({ at: at === last ? 0 : at, isPlaying: !isPlaying }),
  }
}
