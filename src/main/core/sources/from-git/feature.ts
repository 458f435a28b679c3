import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const fromGitFeature = {
  methods: {
    'tasks.fromGit': asJob(async () => (await import('./draft-task.ts')).draftTask),
  },
} satisfies Feature
