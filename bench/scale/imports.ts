import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { showCount } from '#shared/text/display.ts'
import type { Benchmark } from '../benchmark.ts'
import { type Cost, medianCost } from '../measure.ts'
import { type Comparison, figure, reportRatios } from '../report.ts'
import { bareImport, freshHome, importInto, megabytesOf, vaultMegabytes } from './bench-vault.ts'
import { grownVault, LARGE } from './grown.ts'
import { writeJsonLog, writeSmallRows, writeTranscripts } from './workload.ts'

const SHAPES = [
  { name: 'samples of an Inspect log', share: 1, write: writeJsonLog },
  { name: "agents' transcripts", share: 0.1, write: writeTranscripts },
  { name: 'short rows', share: 2, write: writeSmallRows },
]

/** The command against a bare loop, each as a whole process. */
export const imports: Benchmark = {
  sides: [],
  async run({ rounds, size = 10_000 }, scratch) {
    const rows = SHAPES.map(({ name, share, write }): Comparison => {
      const traces = Math.ceil(size * share)
      const file = write(join(scratch, 'input.json'), traces)
      const [bare, ours]: [Cost[], Cost[]] = [[], []]
      for (let round = 0; round < rounds; round++) {
        const home = freshHome(scratch, 'import')
        bare.push(bareImport(home, [file], traces))
        ours.push(importInto(home, [file], traces))
        rmSync(home, { recursive: true })
      }
      return {
        name: `${showCount(traces)} ${name}, ${figure(megabytesOf(file), 'MB')}`,
        ...{ unit: 's', bare: medianCost(bare).seconds, ours: medianCost(ours).seconds, most: 3 },
      }
    })
    return reportRatios(['Import', 'Bare loop', 'Holdfast'], rows)
  },
}

/** Ten times the traces. One round, since the larger takes a minute. */
export const growth: Benchmark = {
  sides: [],
  async run({ size = LARGE }, scratch) {
    const [small, large] = [grownVault(scratch, size / 10), grownVault(scratch, size)]
    return reportRatios(
      ['Growth', `${showCount(small.traces)} traces`, showCount(large.traces)],
      [
        { name: 'Import time', unit: 's', bare: small.cost.seconds, ours: large.cost.seconds, most: 12 },
        {
          name: 'Peak memory',
          unit: 'MB',
          bare: small.cost.megabytes,
          ours: large.cost.megabytes,
          most: 1.5,
        },
        { name: 'Input', unit: 'MB', bare: small.inputMegabytes, ours: large.inputMegabytes },
        { name: 'Vault', unit: 'MB', bare: vaultMegabytes(small.home), ours: vaultMegabytes(large.home) },
      ],
    )
  },
}
