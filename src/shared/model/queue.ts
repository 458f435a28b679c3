import { OUTCOME_LABELS, type Outcome } from './grade.ts'
import type { TraceDetail } from './trace.ts'

/** `adjudicate` shows the reviewers' grades and records a final one. `compare` holds pairs of traces. */
export type QueueKind = 'grade' | 'adjudicate' | 'compare'

export const QUEUE_ORDERS = ['random', 'impact'] as const
export type QueueOrder = (typeof QUEUE_ORDERS)[number]

export const CHOICES = ['a', 'b', 'equal'] as const
export type Choice = (typeof CHOICES)[number]

export const CHOICE_LABELS: Record<Choice, string> = { a: 'A is better', b: 'B is better', equal: 'Equal' }

export const SUBMISSION_LABELS: Record<Outcome | Choice, string> = { ...OUTCOME_LABELS, ...CHOICE_LABELS }

export const MAX_QUEUE_ITEMS = 20_000

export interface Queue {
  id: string
  suite: string
  name: string
  kind: QueueKind
  order: QueueOrder
  blind: boolean
  sampled: boolean
  /** How many reviewers each item needs. */
  perTrace: number
  createdAt: string
}

export interface QueueSummary extends Queue {
  items: number
  /** The owner's share: what they have done, and what has not been given to enough others. */
  mine: { total: number; done: number; skipped: number; flagged: number }
  /** Reviews by the owner and the assigned reviewers, of those that the queue needs. */
  team: { total: number; done: number }
  /** At the owner's own pace; `null` until that is known. */
  msLeft: number | null
}

export interface QueueItem {
  /** Stands for the trace, or for side A, in every queue method. */
  id: string
  /** Stands for side B of a comparison. */
  other: string | null
  task: string
  /** What the owner submitted. */
  verdict: Outcome | Choice | null
  skipped: boolean
  flagged: boolean
  /** How long the owner took to submit it. */
  spentMs: number | null
}

export interface OpenQueue extends Queue {
  /** The owner's share, in their order. */
  items: QueueItem[]
  /** Where the owner stopped; `null` once nothing is left. */
  resumeAt: string | null
  /** Its grades are owed to whoever sent it. */
  fromPack: boolean
}

/** A row of the ledger that a reviewer may mark, without what anyone decided. */
export interface Criterion {
  check: string
  description: string
  weight: number
  /** A judge's row is filled by a mark only if the judge left it open. */
  asks: 'reviewer' | 'judge'
}

/** While `blind`, every field that could name the model or the result is empty, and `traceId` is the item's id. */
export interface DeskTrace extends TraceDetail {
  blind: boolean
  criteria: Criterion[]
  /** The ids of both sides, in a comparison. */
  pair: { a: string; b: string } | null
}

/** The median, which a lunch break doesn't move. */
export function paceOf(items: Pick<QueueItem, 'spentMs'>[]): number | null {
  const times = items.flatMap((item) => item.spentMs ?? []).sort((a, b) => a - b)
  return times[Math.floor((times.length - 1) / 2)] ?? null
}

/** The first open item after `from`, going round. Skipped ones wait until no other is left. */
export function nextOpen(items: QueueItem[], from: string | null): QueueItem | undefined {
  const at = items.findIndex((item) => item.id === from)
  const open = [...items.slice(at + 1), ...items.slice(0, Math.max(at, 0))].filter((item) => !item.verdict)
  return open.find((item) => !item.skipped) ?? open[0]
}
