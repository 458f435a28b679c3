import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { checkFindingsRecord } from './check-findings.ts'

export const acceptanceFeature = {
  methods: {
    'suites.check': asJob(async () => (await import('./check-suite.ts')).checkSuite),
    'suites.replicate': asJob(async () => (await import('./replicate.ts')).replicateSuite),
    'suites.attest': asJob(async () => (await import('./attest.ts')).attestSuite),
  },
  records: [checkFindingsRecord],
} satisfies Feature
