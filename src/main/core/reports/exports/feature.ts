import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const exportFeature = {
  methods: {
    'exports.traces': asJob(async () => (await import('./traces.ts')).exportTraces),
    'exports.tasks': asJob(async () => (await import('./tasks.ts')).exportTasks),
    'exports.leaderboard': asJob(async () => (await import('./leaderboard.ts')).exportLeaderboard),
  },
} satisfies Feature
