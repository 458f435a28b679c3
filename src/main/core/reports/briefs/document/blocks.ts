import type { StoredImage } from '#core/benchmark/traces/images.ts'
import { UNKNOWN } from '#shared/text/display.ts'
// A brief before it has a form. Every string is plain text, which each renderer escapes.

export type Phrase = string | { strong: string } | { code: string }
export type Text = Phrase | Phrase[]

export type Block =
  | { kind: 'heading'; level: 1 | 2 | 3; text: string; newPage?: boolean; isAppendix?: boolean }
  | { kind: 'paragraph' | 'aside' | 'notice'; text: Text }
  | { kind: 'answer'; headline: string; text: string }
  | { kind: 'list'; items: Text[] }
  /** A header that ends in `:` is aligned right. */
  | { kind: 'table'; headers: string[]; rows: Text[][] }
  | { kind: 'chart'; name: string; caption: string; svg: string }
  | { kind: 'picture'; file: string; caption: string; image: StoredImage }
  | { kind: 'quotation'; text: string; by: string }
  | { kind: 'code'; language: 'sh' | 'diff' | 'text'; text: string }
  /** The author's own words, which may run to paragraphs. */
  | { kind: 'prose'; text: string }

export interface BriefDocument {
  title: string
  isConfidential: boolean
  blocks: Block[]
}

type Optional<Item> = Item | false | null | undefined | ''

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

export function prose(text: string): Block[] {
  return text.trim() ? [{ kind: 'prose', text: text.trim() }] : []
}

/** A column's header, and how to fill it. */
export type TableColumn<Row> = [string, (row: Row) => Text]

/** A column with nothing known in it is left out, and so is a table that is then only its first column. */
export function tableOf<Row>(rows: Row[], ...columns: Optional<TableColumn<Row>>[]): Block[] {
  const kept = present(...columns).filter(([, cell]) => rows.some((row) => cell(row) !== UNKNOWN))
  if (kept.length < 2) return []
  const cells = rows.map((row) => kept.map(([, cell]) => cell(row)))
  return [{ kind: 'table', headers: kept.map(([header]) => header), rows: cells }]
}

/** A heading over blocks, or nothing where there are none. */
export function section(title: string, level: 2 | 3, blocks: Block[], ...notes: Block[]): Block[] {
  return blocks.length > 0 ? [heading(title, level), ...blocks, ...notes] : []
}

/** A direction override in a name could reverse the figures after it. */
export function plain(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, ' ')
}
