import { useState } from 'react'
import { HoldfastError } from '#shared/api/result.ts'
import { finishBeforeLock, useLockState } from '../app/lock-state.ts'

export interface DraftKeeper<Draft> {
  keep(draft: Draft): void
  /** Resolves once everything kept so far has been written, or has failed once more. */
  settled(): Promise<void>
  error: Error | null
}

interface Unwritten {
  vault: string | null
  write(): Promise<unknown>
  report(error: Error | null): void
}

const RETRY_MS = 2000

// Each form's newest draft, oldest form first. One that the disk refused outlives its form, and even a lock.
const unwritten = new Map<object, Unwritten>()
let queue = Promise.resolve()
let retry: ReturnType<typeof setTimeout> | undefined

// Closing the window while the disk refuses a draft would lose it, so the user is asked first.
addEventListener('beforeunload', (event) => retry !== undefined && event.preventDefault())

/** Writes every change to the vault at once and in order. A write that a newer one has overtaken is passed over. */
export function useDraftKeeper<Draft>(write: (draft: Draft) => Promise<unknown>): DraftKeeper<Draft> {
  const [error, report] = useState<Error | null>(null)
  return {
    error,
    settled: flushDrafts,
    keep(draft) {
      unwritten.set(report, { vault: useLockState.getState().vault, write: () => write(draft), report })
      finishBeforeLock(flushDrafts())
    },
  }
}

export function flushDrafts(): Promise<void> {
  queue = queue.then(writeAll)
  return queue
}

async function writeAll(): Promise<void> {
  clearTimeout(retry)
  retry = undefined
  for (const [form, draft] of unwritten) {
    if (draft.vault !== useLockState.getState().vault) continue
    const error = await draft.write().then(
      () => null,
      (failure: Error) => failure,
    )
    draft.report(error)
    const code = error instanceof HoldfastError ? error.code : null
    if (code === 'storage' || code === 'locked') {
      // Later drafts wait behind it, so that an older one can never overwrite a newer.
      for (const waiting of unwritten.values()) waiting.report(error)
      // After a lock, the workspace tries again once it knows which vault was opened.
      if (code === 'storage') retry = setTimeout(flushDrafts, RETRY_MS)
      return
    }
    if (unwritten.get(form) === draft) unwritten.delete(form)
  }
}
