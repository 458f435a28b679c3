import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
// An import can bring grades and notes, and a withdrawal empties queues, so both are put together in this area.

export const importedReviewFeature = {
  methods: {
    'imports.run': asJob(async () => (await import('./import-with-reviews.ts')).importWithReviews),
    'imports.withdraw': asJob(async () => (await import('./withdraw.ts')).withdrawWithQueueItems),
  },
} satisfies Feature
