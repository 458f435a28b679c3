import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { preparationRecord } from './prepared.ts'

export const codingFeature = {
  methods: {
    'suites.prepare': asJob(async () => (await import('./prepare.ts')).prepareSuite),

    'suites.score': asJob(async () => (await import('./grade-stored.ts')).gradeAndScore),
  },
  records: [preparationRecord],
} satisfies Feature
