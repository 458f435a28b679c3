import type { Feature } from '#core/storage/features/feature.ts'
import { addDemo, buildDemoJob, openDemo } from './open-demo.ts'

export const demoFeature = {
  methods: {
    'vault.openDemo': openDemo,
    'vault.addDemo': addDemo,
  },
  jobs: { buildDemoJob },
} satisfies Feature
