import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const dossierFeature = {
  methods: {
    'audit.dossier': asJob(async () => (await import('./issue.ts')).issueDossier),
  },
} satisfies Feature
