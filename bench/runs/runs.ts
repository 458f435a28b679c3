import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark, Options } from '../benchmark.ts'
import { type Cost, medianCost } from '../measure.ts'
import { hardware, table } from '../report.ts'
import { holdfast } from './holdfast.ts'
import { promptfoo } from './promptfoo.ts'
import { type Server, startServer } from './server.ts'
import type { Side } from './side.ts'
import { CONCURRENCY, EXPECTED, TASK_COUNT } from './workload.ts'

const SIDES = [holdfast, promptfoo]
const LEAST_SPEED_UP = 8
const MOST_MEMORY_SHARE = 0.5

const chosen = ({ only }: Options): Side[] => SIDES.filter(({ name }) => only === undefined || name === only)
const cells = ({ seconds, megabytes }: Cost): string[] => [
  `${seconds.toFixed(2)} s`,
  `${megabytes.toFixed(0)} MB`,
]

/** The same tasks through Holdfast and through promptfoo, against one instant server. */
export const runs: Benchmark = {
  sides: SIDES.map(({ name }) => name),

  install(options) {
    for (const side of chosen(options)) side.install()
  },

  async run(options, scratch) {
    const costs = new Map(chosen(options).map((side): [Side, Cost[]] => [side, []]))
    const server = await startServer()
    try {
      for (const side of costs.keys()) side.prepare(join(scratch, side.name), server.baseUrl)
      // Interleaved, so that a busy spell on the machine falls on both.
      for (let round = 1; round <= options.rounds; round += 1) {
        for (const [side, soFar] of costs) {
          const cost = await checkedRun(side, server, scratch)
          say(`Round ${round} of ${options.rounds}, ${side.label}: ${cells(cost).join(', ')}`)
          soFar.push(cost)
        }
      }
    } finally {
      server.stop()
    }
    return report(new Map([...costs].map(([side, all]) => [side, medianCost(all)])), options)
  },
}

async function checkedRun(side: Side, server: Server, scratch: string): Promise<Cost> {
  const home = mkdtempSync(join(scratch, 'round-'))
  cpSync(join(scratch, side.name), home, { recursive: true })
  await server.takeCount()
  const { totals, ...cost } = side.run(home)
  const found = { requests: await server.takeCount(), ...totals }
  const wanted = { requests: TASK_COUNT, ...EXPECTED }
  if (!isDeepStrictEqual(found, wanted)) {
    throw new Error(
      `${side.label} did not do the work that was set, so its figures mean nothing. Expected ${JSON.stringify(wanted)}, found ${JSON.stringify(found)}.`,
    )
  }
  rmSync(home, { recursive: true })
  return cost
}

function report(medians: Map<Side, Cost>, { rounds }: Options): boolean {
  const [ours, theirs] = [medians.get(holdfast), medians.get(promptfoo)]
  const { rows, met } = ours && theirs ? compare(ours, theirs) : { rows: [], met: true }
  const figures = [...medians].map(([{ label }, cost]) => [label, ...cells(cost)])
  const lines = [
    `${TASK_COUNT} one-call tasks with three checks each, at concurrency ${CONCURRENCY}; ${EXPECTED.passed} passed, as they should.`,
    `${rounds === 1 ? 'One round' : `Medians of ${rounds} rounds`} on ${hardware()}.`,
    '',
    table(['', 'Wall time', 'Peak memory'], [...figures, ...rows]),
  ]
  console.log(lines.join('\n'))
  return met
}

function compare(ours: Cost, theirs: Cost): { rows: string[][]; met: boolean } {
  const speedUp = theirs.seconds / ours.seconds
  const share = ours.megabytes / theirs.megabytes
  const met = [speedUp >= LEAST_SPEED_UP, share <= MOST_MEMORY_SHARE]
  const rows = [
    ['Ratio', `${speedUp.toFixed(2)} times faster`, `${share.toFixed(3)} of the memory`],
    ['Target', `at least ${LEAST_SPEED_UP}`, `at most ${MOST_MEMORY_SHARE}`],
    ['Verdict', ...met.map((isMet) => (isMet ? 'met' : 'MISSED'))],
  ]
  return { rows, met: met.every(Boolean) }
}
