import type { Feature } from '#core/storage/features/feature.ts'
import { buildDemoJob, openDemo } from './open-demo.ts'

export const demoFeature = {
  methods: {
    'vault.openDemo': openDemo,
  },
  jobs: { buildDemoJob },
} satisfies Feature
