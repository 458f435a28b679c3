import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark, Options } from '../benchmark.ts'
import { type Cost, medianCost } from '../measure.ts'
import { costInWords, reportSpeedUps } from '../report.ts'
import { holdfast } from './holdfast.ts'
import { inspect } from './inspect.ts'
import { promptfoo } from './promptfoo.ts'
import { type Server, startServer } from './server.ts'
import type { Side } from './side.ts'
import { EXPECTED, TASK_COUNT } from './workload.ts'

const SIDES = [holdfast, promptfoo, inspect]
const LEAST_SPEED_UP = 10
const MOST_OF_PROMPTFOOS_MEMORY = 0.5

const chosen = ({ only }: Options): Side[] => SIDES.filter(({ name }) => only === undefined || name === only)

/** The same tasks through Holdfast, promptfoo and Inspect, against one instant server. */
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
          say(`Round ${round} of ${options.rounds}, ${side.label}: ${costInWords(cost)}`)
          soFar.push(cost)
        }
      }
    } finally {
      server.stop()
    }
    return report(new Map([...costs].map(([side, all]) => [side, medianCost(all)])))
  },
}

async function checkedRun(side: Side, server: Server, scratch: string): Promise<Cost> {
  const home = mkdtempSync(join(scratch, 'round-'))
  cpSync(join(scratch, side.name), home, { recursive: true })
  await server.takeCount()
  const { totals, ...cost } = side.run(home, server.baseUrl)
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

function report(medians: Map<Side, Cost>): boolean {
  const ours = medians.get(holdfast)
  const peers = [...medians].filter(([side]) => side !== holdfast)
  if (!ours || peers.length === 0) return true
  return reportSpeedUps(
    peers.map(([side, theirs]) => ({
      ...{ name: `${TASK_COUNT} calls`, peer: side.label, ours, theirs, least: LEAST_SPEED_UP },
      mostMemory: side === promptfoo ? MOST_OF_PROMPTFOOS_MEMORY : undefined,
    })),
  )
}
