import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const findingRateFeature = {
  methods: {
    'findings.report': asJob(async () => (await import('./read.ts')).reportFindings),
    'findings.sample': asJob(async () => (await import('./read.ts')).drawSample),
  },
} satisfies Feature
