import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const rolloverFeature = {
  methods: {
    'rollover.preview': asJob(async () => (await import('./roll-over.ts')).previewRollover),
    'rollover.apply': asJob(async () => (await import('./roll-over.ts')).applyRollover),
    'rollover.planMissing': asJob(async () => (await import('./missing.ts')).planMissing),
  },
} satisfies Feature
