import { z } from 'zod'
import { MAX_SEARCH_LENGTH, SEARCH_AREAS, type SearchHit } from '../model/search.ts'
import { SPLITS } from '../model/task.ts'
import { TRACE_RESULTS } from '../model/trace.ts'
import { job, label, type Page, pageOf, suiteId, takes, text } from './method.ts'

export const searchFilter = z.strictObject({
  in: z.enum(SEARCH_AREAS).optional(),
  model: label.optional(),
  task: label.optional(),
  split: z.enum(SPLITS).optional(),
  result: z.enum(TRACE_RESULTS).optional(),
})
export type SearchFilter = z.output<typeof searchFilter>

export const searchMethods = {
  /** First indexes whatever is new, so it never misses what the vault holds. Without `suite`, every suite. */
  'search.run': takes({
    text: text
      .trim()
      .min(1, 'must not be empty')
      .max(MAX_SEARCH_LENGTH, `must be at most ${MAX_SEARCH_LENGTH} characters`),
    suite: suiteId.optional(),
    filter: searchFilter.default({}),
    /** Also finds it in a trace's id, its task's id or its model, and counts all the hits. */
    isWide: z.boolean().optional(),
    ...pageOf,
    job,
  }).returns<Page<SearchHit> & { total?: number }>(),
}
