import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const taskListFeature = {
  methods: {
    'imports.tasks': asJob(async () => (await import('./add-list.ts')).addTaskList),
  },
} satisfies Feature
