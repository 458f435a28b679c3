import { create } from 'zustand'
import { call } from '../client/core.ts'

interface LockState {
  /** Why the Welcome screen is showing, if a vault was open before. */
  lockedBy: 'user' | 'idle' | null
  /** The vault whose place in the window is being remembered. */
  vault: string | null
  /** Shown once, between creating a vault and entering it. */
  recoveryKey: string | null
}

export const useLockState = create<LockState>(() => ({ lockedBy: null, vault: null, recoveryKey: null }))

const unsaved = new Set<Promise<unknown>>()

/** Makes a lock by hand wait for a write that is on its way. */
export function finishBeforeLock(write: Promise<unknown>): void {
  unsaved.add(write)
  void write.finally(() => unsaved.delete(write))
}

export async function writesSettled(): Promise<void> {
  while (unsaved.size > 0) await Promise.allSettled(unsaved)
}

export async function lockVault(): Promise<void> {
  await writesSettled()
  await call('vault.lock', {})
}
