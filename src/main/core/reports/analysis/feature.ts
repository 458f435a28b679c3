import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { blocksToFill, fillBlocks } from '#core/benchmark/traces/blocks.ts'
import { readWide, wideRead } from '#core/benchmark/traces/wide-reads.ts'
import { scanIfDue } from '#core/review/findings/background.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { groupCandidates, nameCandidates } from './candidates.ts'
import { gridPage } from './grid.ts'
import { readLeaderboard, readResults } from './read.ts'

const leaderboardJob = wideRead((db, { suite, only }: Params<'suites.leaderboard'>) =>
  readLeaderboard(db, requireSuite(db, suite).id, only),
)

const gridJob = wideRead((db, params: Params<'suites.grid'>) =>
  gridPage(db, { ...params, suite: requireSuite(db, params.suite).id }),
)

const candidatesJob = wideRead((db, { suite }: Params<'suites.candidates'>) => {
  const { table, completes } = readResults(db, requireSuite(db, suite).id)
  return [...nameCandidates(groupCandidates(table, completes).groups)]
    .map(([group, { model }]) => ({ model, traces: group.places.length }))
    .sort((a, b) => a.model.localeCompare(b.model))
})

const fillBlocksJob = asJob(
  async () =>
    (job, { suite }: { suite: string }) =>
      fillBlocks(job.vault.db, suite, job.progress),
)

export const analysisFeature = {
  methods: {
    async 'suites.leaderboard'(context, params) {
      await scanIfDue(context, { suite: params.suite, passesOnly: true })
      if (blocksToFill(context.db(), params.suite).length > 0) await context.runJob(fillBlocksJob, params)
      return readWide(context, leaderboardJob, params)
    },
    'suites.grid': (context, params) => readWide(context, gridJob, params),
    'suites.candidates': (context, params) => readWide(context, candidatesJob, params),
    'suites.selection'({ db }, { suite }) {
      const sql = 'SELECT selection FROM selections WHERE suite = ?'
      return JSON.parse(db().get<{ selection: string }>(sql, requireSuite(db(), suite).id)?.selection ?? '{}')
    },
    'suites.saveSelection'({ write }, { suite, only }) {
      write((tx) =>
        tx.run('REPLACE INTO selections VALUES (?, ?)', requireSuite(tx, suite).id, JSON.stringify(only)),
      )
      return null
    },
  },
  jobs: { leaderboardJob, gridJob, candidatesJob, fillBlocksJob },
} satisfies Feature
