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
      // Or the search index would be built in the background meanwhile.
      await call('search.run', { text: 'benchmark' })
      const [bare = 0, ranked = 0] = await race(2 * rounds + 1, barePass, rank)
      const [preview = 0, issue = 0] = await race(
        rounds,
        () => call('briefs.preview', { suite }),
        (round) => call('briefs.issue', { suite, out: join(home, `brief-${round}`) }),
      )
      return reportRatios(
        [`${showCount(traces)} traces`, 'Bare SQL pass', 'Holdfast'],
        Object.entries({
          Leaderboard: ranked,
          'Brief, previewed': preview,
          'Brief, signed and written': issue,
        }).map(([name, ours]) => ({ name, unit: 'ms', bare, ours, most: 3 })),
      )
    } finally {
      await core.close()
    }
  },
}
