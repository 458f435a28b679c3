import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const siteFeature = {
  methods: {
    'suites.publish': asJob(async () => (await import('./publish.ts')).publishSite),
  },
} satisfies Feature
