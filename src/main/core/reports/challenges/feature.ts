import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'

export const challengeFeature = {
  methods: {
    'challenges.makeKey': async (_, { out }) => (await import('./keys.ts')).makeKey(out),

    'challenges.answer': asJob(async () => (await import('./answer.ts')).answerChallenge),
  },
} satisfies Feature
