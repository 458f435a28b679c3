import { createStore, type StoreApi } from 'zustand'
import {
  type DeskTrace,
  nextOpen,
  type OpenQueue,
  type QueueItem,
  SUBMISSION_LABELS,
} from '#shared/model/queue.ts'
import { finishBeforeLock } from '../../app/lock-state.ts'
import { call } from '../../client/core.ts'
import { forgetItem, isLoading, restoreItem } from './desk-data.ts'

export interface Submission {
  verdict: NonNullable<QueueItem['verdict']>
  /** The trace with its draft, to put back on screen if the write fails: the vault may have neither. */
  trace?: DeskTrace
  write(spentMs: number): Promise<unknown>
}

export interface Desk extends DeskActions {
  items: QueueItem[]
  /** `null` once nothing is left. */
  current: string | null
  /** How often each item was left, so that coming back to it starts it afresh. */
  visits: Record<string, number>
  saving: number
  /** The last thing that the vault committed. */
  done: string
  error: Error | null
}

export interface DeskActions {
  open(id: string | null): void
  step(by: 1 | -1): void
  submit(submission: Submission): void
  /** Moves on without a change. */
  advance(): void
  skip(): void
  flag(): void
  undo(): void
}

/** The desk moves on at once and writes behind, in order. If a write fails, it goes back to that item. */
export function createDesk({ items, resumeAt }: OpenQueue): StoreApi<Desk> {
  const history: { before: QueueItem; wasSkip: boolean }[] = []
  let writes: Promise<unknown> = Promise.resolve()
  let openedAt = performance.now()

  return createStore<Desk>((set, get) => {
    const find = (id: string | null): QueueItem | undefined => get().items.find((item) => item.id === id)
    const change = (id: string, part: Partial<QueueItem>): void =>
      set((desk) => ({ items: desk.items.map((item) => (item.id === id ? { ...item, ...part } : item)) }))

    function write(work: () => Promise<unknown>, done?: string, revert?: () => void): void {
      if (done) set(({ saving }) => ({ saving: saving + 1, error: null }))
      writes = writes
        .then(work)
        .then(
          () => done && set({ done }),
          (error: Error) => {
            revert?.()
            set((desk) => ({ error: desk.error ?? error, done: '' }))
          },
        )
        .finally(() => done && set(({ saving }) => ({ saving: saving - 1 })))
      finishBeforeLock(writes)
    }

    function forget(id: string): void {
      forgetItem(id)
      set(({ visits }) => ({ visits: { ...visits, [id]: (visits[id] ?? 0) + 1 } }))
    }

    function open(id: string | null): void {
      const left = get().current
      if (left) forget(left)
      openedAt = performance.now()
      set({ current: id })
      if (id) write(() => call('queues.mark', { item: id, here: true }))
    }

    function advance(): void {
      const { items: all, current } = get()
      open(nextOpen(all, current)?.id ?? null)
    }

    return {
      items,
      current: resumeAt,
      visits: {},
      saving: 0,
      done: '',
      error: null,
      open,
      advance,
      step(by) {
        const { items: all, current } = get()
        if (current && isLoading(current)) return
        const target = current
          ? all[all.findIndex((item) => item.id === current) + by]
          : all.at(by === 1 ? 0 : -1)
        if (target) open(target.id)
      },
      submit({ verdict, trace, write: commit }) {
        const before = find(get().current)
        if (!before) return
        const { id } = before
        const spentMs = Math.round(performance.now() - openedAt)
        const entry = { before, wasSkip: false }
        history.push(entry)
        change(id, { verdict, skipped: false, spentMs: before.spentMs ?? spentMs })
        write(
          () => commit(spentMs),
          `Saved ${before.task}: ${SUBMISSION_LABELS[verdict]}`,
          () => {
            if (history.includes(entry)) history.splice(history.indexOf(entry), 1)
            change(id, before)
            open(id)
            if (trace) restoreItem(id, trace)
          },
        )
        advance()
      },
      skip() {
        const before = find(get().current)
        if (!before) return
        if (!before.verdict) {
          history.push({ before, wasSkip: true })
          change(before.id, { skipped: true })
          write(
            () => call('queues.mark', { item: before.id, skipped: true }),
            `Skipped ${before.task}`,
            () => change(before.id, before),
          )
        }
        advance()
      },
      flag() {
        const item = find(get().current)
        if (!item) return
        const flagged = !item.flagged
        change(item.id, { flagged })
        write(
          () => call('queues.mark', { item: item.id, flagged }),
          `${flagged ? 'Flagged' : 'Unflagged'} ${item.task}`,
          () => change(item.id, { flagged: !flagged }),
        )
      },
      undo() {
        const last = history.pop()
        if (!last) return set({ done: 'Nothing to undo' })
        const { id, task, verdict, skipped } = last.before
        const undone = find(id) as QueueItem
        change(id, { verdict, skipped })
        write(
          async () => {
            if (!last.wasSkip) await call('queues.undo', { item: id })
            await call('queues.mark', { item: id, skipped })
          },
          `Took back ${task}`,
          () => change(id, undone),
        )
        forget(id)
        open(id)
      },
    }
  })
}
