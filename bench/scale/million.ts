import { join } from 'node:path'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { showCount } from '#shared/text/display.ts'
import { ROOT } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { holdfastIn, measure, vaultEnv } from '../measure.ts'
import { costInWords, figure, hardware, table } from '../report.ts'
import { freshHome, importInto, megabytesOf, requireCount, SUITE, vaultMegabytes } from './bench-vault.ts'
import { writeSmallRows } from './workload.ts'

const MOST_MEGABYTES = 400
const SOME_CONTROL_IS_UNMET = 1

/** Each command as a whole process, on a million short traces. It runs only when it is named. */
export const million: Benchmark = {
  sides: [],
  async run({ size: traces = 1_000_000 }, scratch) {
    const home = freshHome(scratch, 'million')
    const file = writeSmallRows(join(home, 'rows.jsonl'), traces)
    const imported = importInto(home, [file], traces)
    const ranked = holdfastIn(home, 'leaderboard', '--suite', SUITE, '--json')
    const { models }: Leaderboard = JSON.parse(ranked.stdout)
    requireCount(
      'The leaderboard',
      models.reduce((sum, model) => sum + model.traces, 0),
      traces,
    )
    const controlled = measure({
      script: join(ROOT, 'bin/holdfast.js'),
      args: ['controls', '--suite', SUITE],
      home,
      env: vaultEnv(home),
      exits: [SOME_CONTROL_IS_UNMET],
    })
    const costs = Object.entries({ Import: imported, Leaderboard: ranked, Controls: controlled })
    const rows = costs.map(([name, cost]) => [
      name,
      costInWords(cost),
      `${MOST_MEGABYTES} MB${cost.megabytes > MOST_MEGABYTES ? ', missed' : ''}`,
    ])
    const sizes = `The input is ${figure(megabytesOf(file), 'MB')}, and the vault ${figure(vaultMegabytes(home), 'MB')}.`
    console.log(
      `\n${table([`${showCount(traces)} short traces`, 'Time and peak memory', 'Target'], rows)}\n\n${sizes}\n${hardware()}`,
    )
    return costs.every(([, { megabytes }]) => megabytes <= MOST_MEGABYTES)
  },
}
