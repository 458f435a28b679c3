import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { sealRecord } from './store.ts'

export const sealFeature = {
  methods: {
    'suites.seal': asJob(async () => (await import('./seal.ts')).sealSuite),

    'tasks.disclose': asJob(async () => (await import('./disclose.ts')).discloseTask),
  },
  records: [sealRecord],
} satisfies Feature
