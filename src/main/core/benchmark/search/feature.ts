import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { mayShow } from '../holdouts/mask.ts'
import { requireSuite } from '../tasks/suites.ts'
import { indexSearchJob } from './background.ts'

const findTracesJob = asJob(async () => (await import('./find-traces.ts')).findTraces)

export const searchFeature = {
  methods: {
    async 'search.run'(context, search) {
      if (search.suite) requireSuite(context.db(), search.suite)
      const { items, ...page } = await context.runJob(findTracesJob, search)
      return {
        ...page,
        items: items.map((hit) =>
          hit.place?.kind === 'name' || mayShow(context, hit.suite, hit.task)
            ? hit
            : { ...hit, snippet: null, match: null, place: null },
        ),
      }
    },
  },
  jobs: { findTracesJob, indexSearchJob },
} satisfies Feature
