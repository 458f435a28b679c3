import { amountOf, dig, listOf } from '#core/lib/documents/loose.ts'
import type { IncomingTrace } from '../importer.ts'
import { firstScorer, type Header } from './sample.ts'

export interface Headline {
  count(incoming: IncomingTrace): void
  compare(warn: (message: string) => void): void
}

/** Adds up a log's samples as Inspect does, by id and then over ids, to hold against its stated accuracy. */
export function headlineOf(header: Header): Headline {
  const byTask = new Map<string, { sum: number; count: number }>()
  const reported = listOf(dig(header.results, 'scores')).find(
    (each) => (dig(each, 'scorer') ?? dig(each, 'name')) === firstScorer(header),
  )
  const metrics = dig(reported ?? header.results, 'metrics')
  const stated = amountOf(dig(metrics, 'accuracy', 'value') ?? dig(metrics, 'mean', 'value'))
  return {
    count({ task, parts }) {
      const earned = parts[1]?.ledger?.rows[0]?.earned ?? null
      const { sum, count } = byTask.get(task.id) ?? { sum: 0, count: 0 }
      if (earned !== null) byTask.set(task.id, { sum: sum + earned, count: count + 1 })
    },
    compare(warn) {
      if (stated === null || byTask.size === 0) return
      const mean = byTask.values().reduce((total, { sum, count }) => total + sum / count, 0) / byTask.size
      // Some writers of the format state it from 0 to 100.
      if ([stated, stated * 100].some((each) => Math.abs(each - mean) < 0.05)) return
      const headline = stated > 1 ? stated : stated * 100
      warn(
        `Its header gives a score of ${headline.toFixed(1)}, but its samples average ${mean.toFixed(1)}. The samples count.`,
      )
    },
  }
}
