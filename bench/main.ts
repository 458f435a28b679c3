import { parseArgs } from 'node:util'
import { say, stop } from '../scripts/setup/processes.js'
import { acceptance } from './acceptance/acceptance.ts'
import type { Benchmark, Options } from './benchmark.ts'
import { desk } from './desk/desk.ts'
import { requireLoopbackOnly, restartIsolated, SCRATCH } from './isolation.ts'
import { runs } from './runs/runs.ts'
import { ensureSystemPackages } from './system-packages.ts'

const BENCHMARKS: Record<string, Benchmark> = { runs, acceptance, desk }
const USAGE = `Usage: npm run bench -- [${Object.keys(BENCHMARKS).join('|')}] [--rounds N] [--only SIDE]`

function readArguments(): { chosen: Benchmark[]; options: Options } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string', default: '3' }, only: { type: 'string' } },
  })
  const { rounds, only } = values
  if (!/^[1-9]\d*$/.test(rounds)) stop(`--rounds takes a whole number from 1 up. ${USAGE}`)
  const named = (positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)).map(
    (name) =>
      new Map(Object.entries(BENCHMARKS)).get(name) ?? stop(`There is no benchmark "${name}". ${USAGE}`),
  )
  const chosen = named.filter(({ sides }) => only === undefined || sides.includes(only))
  if (chosen.length === 0) stop(`--only takes ${named.flatMap(({ sides }) => sides).join(' or ')}.`)
  return { chosen, options: { rounds: Number(rounds), only } }
}

/** Runs twice: with a network, to install, and then again without one, to measure. */
async function main(): Promise<number> {
  const { chosen, options } = readArguments()
  if (!SCRATCH) {
    ensureSystemPackages()
    for (const benchmark of chosen) benchmark.install(options)
    return restartIsolated()
  }
  requireLoopbackOnly()
  let code = 0
  for (const benchmark of chosen) if (!(await benchmark.run(options, SCRATCH))) code = 1
  return code
}

process.exitCode = await main().catch((error: Error) => {
  say(error.message)
  return 2
})
