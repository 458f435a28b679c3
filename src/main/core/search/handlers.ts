import type { searchMethods } from '#shared/api/search.ts'
import type { Handlers } from '../context.ts'
import { mayShow } from '../holdouts/mask.ts'
import { requireSuite } from '../suites/suites.ts'

export const searchHandlers: Handlers<typeof searchMethods> = {
  async 'search.run'(context, search) {
    if (search.suite) requireSuite(context.db(), search.suite)
    const { items, next } = await context.runJob('findTraces', search)
    return {
      next,
      items: items.map((hit) =>
        mayShow(context, hit.suite, hit.task) ? hit : { ...hit, snippet: null, match: null, place: null },
      ),
    }
  },
}
