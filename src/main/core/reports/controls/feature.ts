import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { setThresholds } from './set-thresholds.ts'

export const controlFeature = {
  methods: {
    'controls.read': asJob(async () => (await import('./work.ts')).readControls),

    'controls.setThresholds'({ write }, params) {
      write((tx) => setThresholds(tx, params))
      return null
    },

    'controls.planMissing': asJob(async () => (await import('./work.ts')).planMissing),
    'controls.planRepeats': asJob(async () => (await import('./work.ts')).planRepeats),
  },
} satisfies Feature
