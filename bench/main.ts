import { parseArgs } from 'node:util'
import { say, stop } from '../scripts/setup/processes.js'
import { acceptance } from './acceptance/acceptance.ts'
import type { Benchmark, Options } from './benchmark.ts'
import { desk } from './desk/desk.ts'
import { logs } from './inspect/logs.ts'
import { ensureTools, requireLoopbackOnly, restartIsolated, SCRATCH } from './isolation.ts'
import { mining } from './mining/mining.ts'
import { runs } from './runs/runs.ts'
import { bigLog } from './scale/big-log.ts'
import { everyday } from './scale/everyday.ts'
import { growth, imports } from './scale/imports.ts'
import { leaderboard } from './scale/leaderboard.ts'
import { million } from './scale/million.ts'
import { screens } from './scale/screens.ts'

const SCALE = { import: imports, growth, everyday, leaderboard, 'big-log': bigLog, screens }
const USUAL: Record<string, Benchmark> = { runs, logs, acceptance, desk, ...SCALE }
const BY_NAME = new Map<string, Benchmark[]>([
  ...Object.entries({ ...USUAL, million }).map(([name, each]): [string, Benchmark[]] => [name, [each]]),
  ['scale', Object.values(SCALE)],
])
const USAGE = `Usage: npm run bench -- [${[...BY_NAME.keys()].join('|')}]… [--rounds N] [--size N] [--only SIDE], or mining CLONE…`

function readArguments(): { chosen: Benchmark[]; options: Options } {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { rounds: { type: 'string', default: '3' }, size: { type: 'string' }, only: { type: 'string' } },
  })
  const { rounds, size, only } = values
  for (const [flag, value] of Object.entries({ rounds, size }))
    if (!/^[1-9]\d*$/.test(value ?? '1')) stop(`--${flag} takes a whole number from 1 up. ${USAGE}`)
  const named = (positionals.length > 0 ? positionals : Object.keys(USUAL)).flatMap(
    (name) => BY_NAME.get(name) ?? stop(`There is no benchmark "${name}". ${USAGE}`),
  )
  const chosen = named.filter(({ sides }) => only === undefined || sides.includes(only))
  if (chosen.length === 0) stop(`--only takes ${named.flatMap(({ sides }) => sides).join(' or ')}.`)
  return { chosen, options: { rounds: Number(rounds), size: size ? Number(size) : undefined, only } }
}

/** Runs twice: with a network, to install, and then again without one, to measure. */
async function main(): Promise<number> {
  const [name, ...clones] = process.argv.slice(2)
  if (name === 'mining') {
    if (clones.length === 0) stop(USAGE)
    ensureTools()
    return mining(clones) ? 0 : 1
  }
  const { chosen, options } = readArguments()
  if (!SCRATCH) {
    ensureTools()
    for (const benchmark of chosen) benchmark.install?.(options)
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
