import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { readWide, wideRead } from '#core/benchmark/traces/wide-reads.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import type { Params } from '#shared/api/index.ts'
import { readLeaderboard } from './read.ts'

const leaderboardJob = wideRead((db, { suite }: Params<'suites.leaderboard'>) =>
  readLeaderboard(db, requireSuite(db, suite).id),
)

export const analysisFeature = {
  methods: {
    'suites.leaderboard': (context, params) => readWide(context, leaderboardJob, params),
  },
  jobs: { leaderboardJob },
} satisfies Feature
