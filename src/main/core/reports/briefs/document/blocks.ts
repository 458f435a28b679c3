import type { Interval } from '#shared/model/leaderboard.ts'
import type { ProseField } from '#shared/text/brief-prose.ts'

// A brief before it has a form. Every string is plain text, which each renderer escapes.

export type Phrase = string | { strong: string } | { code: string }
export type Text = Phrase | Phrase[]

export interface ChartPoint {
  label: string
  score: number
  interval: Interval
  /** Where missing results could put the score, if any are. */
  bounds?: Interval
}

export type Chart =
  | { name: 'scores'; title: string; marks: ChartPoint[]; thresholds: number[] }
  | { name: 'cost'; title: string; marks: (ChartPoint & { costUsd: number })[] }

export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string; newPage?: boolean }
  | { kind: 'paragraph' | 'aside' | 'status' | 'verdict'; text: Text }
  | { kind: 'list'; items: Text[] }
  /** A header that ends in `:` is aligned right. */
  | { kind: 'table'; headers: string[]; rows: Text[][] }
  | { kind: 'chart'; chart: Chart }
  | { kind: 'quotation' | 'command'; text: string }
  /** The author's own words, set apart from what is computed. Not shown while empty. */
  | { kind: 'prose'; field: ProseField; label: string; text: string }

export interface BriefDocument {
  title: string
  blocks: Block[]
}

type Optional<Item> = Item | false | null | undefined

export const heading = (text: string, level: 1 | 2 | 3 = 2): Block => ({ kind: 'heading', level, text })
export const paragraph = (...text: Phrase[]): Block => ({ kind: 'paragraph', text })
export const aside = (text: string): Block => ({ kind: 'aside', text })

export function present<Item>(...items: Optional<Item>[]): Item[] {
  return items.filter((item): item is Item => Boolean(item))
}

export function list(...items: Optional<Text>[]): Block[] {
  const kept = present(...items)
  return kept.length > 0 ? [{ kind: 'list', items: kept }] : []
}

/** Each column is its header and how to fill it. A table without rows is left out. */
export function tableOf<Row>(rows: Row[], ...columns: Optional<[string, (row: Row) => Text]>[]): Block[] {
  const kept = present(...columns)
  if (rows.length === 0) return []
  const cells = rows.map((row) => kept.map(([, cell]) => cell(row)))
  return [{ kind: 'table', headers: kept.map(([header]) => header), rows: cells }]
}

/** A heading over blocks, or nothing where there are none. */
export function section(title: string, level: 2 | 3, blocks: Block[], ...notes: Block[]): Block[] {
  return blocks.length > 0 ? [heading(title, level), ...blocks, ...notes] : []
}
