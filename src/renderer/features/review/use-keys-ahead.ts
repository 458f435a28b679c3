import { useEffect, useLayoutEffect, useRef } from 'react'
import type { StoreApi } from 'zustand'
import { commandGroups } from '../../app/commands.ts'
import { holdKeys } from '../../app/type-ahead.ts'
import { isUnshowable } from './desk-data.ts'
import type { Desk } from './desk-store.ts'

const PATIENCE_MS = 10_000
const LOOK_EVERY_MS = 5

/** Holds the keys from the moment that the desk moves on until the next trace is on screen. `drawn` is the item that takes input. */
export function useKeysAhead(store: StoreApi<Desk>, drawn: string | null): void {
  const latest = useRef(drawn)
  useLayoutEffect(() => {
    latest.current = drawn
  })
  useEffect(() => {
    let isOpen = true
    async function untilReady(item: string): Promise<boolean> {
      const giveUpAt = Date.now() + PATIENCE_MS
      // After a failed save the desk goes back, and keys that were meant for the next trace must not reach that one.
      while (isOpen && store.getState().current === item && Date.now() < giveUpAt && !isUnshowable(item)) {
        if (latest.current === item && commandGroups().some(({ name }) => name === 'Grade')) return true
        await new Promise((resolve) => setTimeout(resolve, LOOK_EVERY_MS))
      }
      return false
    }
    const unsubscribe = store.subscribe(({ current }, before) => {
      if (current && current !== before.current) holdKeys(untilReady(current))
    })
    return () => {
      isOpen = false
      unsubscribe()
    }
  }, [store])
}
