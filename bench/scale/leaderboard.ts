import { join } from 'node:path'
import { unlockVault } from '#core/storage/vault/vault.ts'
import { showCount } from '#shared/text/display.ts'
import type { Benchmark } from '../benchmark.ts'
import { reportRatios } from '../report.ts'
import { race, requireCount, SUITE as suite, windowCore } from './bench-vault.ts'
import { grownVault, LARGE } from './grown.ts'

const BARE_PASS =
  'SELECT model, task_ref, avg(score), count(*) FROM traces WHERE suite = ? GROUP BY model, task_ref'

/** Against one statement that gives each model's mean on each task. Every side starts on a new connection. */
export const leaderboard: Benchmark = {
  sides: [],
  async run({ rounds, size = LARGE }, scratch) {
    const { home, traces } = grownVault(scratch, size)
    const vault = join(home, 'vault')
    const { core, call } = windowCore(home)
    const barePass = async (): Promise<void> => {
      const { db } = await unlockVault(vault, '', () => new Date())
      db.all(BARE_PASS, suite)
      db.close()
    }
    const rank = async (): Promise<void> => {
      const { models } = await call('suites.leaderboard', { suite })
      requireCount(
        'The leaderboard',
        models.reduce((sum, model) => sum + model.traces, 0),
        traces,
      )
    }
    try {
      await call('vault.unlock', { vault })
      // Or they would be done in the background meanwhile.
      await call('search.run', { text: 'benchmark' })
      await call('findings.scan', { suite })
      const [bare = 0, ranked = 0] = await race(2 * rounds + 1, barePass, rank)
      const [issue = 0] = await race(rounds, (round) =>
        call('briefs.issue', { suite, out: join(home, `brief-${round}`) }),
      )
      return reportRatios(
        [`${showCount(traces)} traces`, 'Bare SQL pass', 'Holdfast'],
        [
          { name: 'Leaderboard', unit: 'ms', bare, ours: ranked, most: 1.5 },
          { name: 'Brief, signed and written', unit: 'ms', bare, ours: issue, most: 10 },
        ],
      )
    } finally {
      await core.close()
    }
  },
}
