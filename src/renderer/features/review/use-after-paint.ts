import { useEffect, useState } from 'react'
import { flushSync } from 'react-dom'

/** Follows a value once the frame that it caused has been painted, or at the next key or click if that comes first. */
export function useAfterPaint<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    if (settled === value) return undefined
    const waiting = new AbortController()
    for (const type of ['keydown', 'pointerdown'])
      addEventListener(type, () => flushSync(() => setSettled(value)), {
        capture: true,
        signal: waiting.signal,
      })
    requestAnimationFrame(() => setTimeout(() => waiting.signal.aborted || setSettled(value)))
    return () => waiting.abort()
  }, [settled, value])
  return settled
}
