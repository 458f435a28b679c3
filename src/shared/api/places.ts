import { z } from 'zod'
import { MAX_NOTE_LENGTH } from '../model/grade.ts'
import { MAX_SEARCH_LENGTH } from '../model/search.ts'
import { label, suiteId, takes, text } from './method.ts'
import { searchFilter } from './search.ts'
import { traceFilter } from './traces.ts'

const PLAIN_SCREENS = [
  'suite',
  'tasks',
  'audit',
  'runs',
  'traces',
  'queues',
  'findings',
  'agreement',
  'packs',
  'search',
  'issued',
  'rollover',
  'verify',
  'settings',
] as const

const screen = z.union([
  z.object({ name: z.enum(PLAIN_SCREENS) }),
  z.object({ name: z.literal('task'), task: label, tab: z.literal('audit').optional() }),
  /** `replaces` is the task that a new one is written to take over from. */
  z.object({
    name: z.literal('task-editor'),
    task: label.nullable(),
    isDraft: z.literal(true).optional(),
    replaces: label.optional(),
  }),
  /** `among` are the hits of the search that led here. Without them, Next follows the place's filter. */
  z.object({ name: z.literal('trace'), traceId: label, among: z.array(label).max(200).optional() }),
  z.object({ name: z.literal('compare'), a: label, b: label, why: text.max(MAX_NOTE_LENGTH).optional() }),
  z.object({ name: z.literal('desk'), queue: label }),
  z.object({ name: z.literal('brief'), corrects: z.int().optional() }),
])
export type Screen = z.output<typeof screen>

export const place = z.object({
  suite: suiteId.nullable(),
  screen,
  filter: traceFilter,
  search: z.object({
    text: text.max(MAX_SEARCH_LENGTH),
    isEverywhere: z.boolean(),
    filter: searchFilter,
    /** Where each page up to the one that shows begins. */
    pages: z.array(z.int()).max(1000),
  }),
  /** Of the screen's list. */
  scroll: z.number(),
})
/** Where a window is. It can quote a holdout, so it is kept in the vault, and the browser's history holds only its key. */
export type WindowPlace = z.output<typeof place>

const key = z.string().max(100)

export const placeMethods = {
  /** Without a key, or with one that is not kept, the latest. */
  'places.get': takes({ key: key.optional() }).returns<WindowPlace | null>(),
  /** What was last typed, and not saved, about why one of these two traces is better. */
  'places.unsavedReason': takes({ a: label, b: label }).returns<string | null>(),
  'places.keep': takes({ key, place }).returns<null>(),
}
