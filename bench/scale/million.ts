import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as pause } from 'node:timers/promises'
import { showCount } from '#shared/text/display.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { holdfastIn } from '../measure.ts'
import { figure, hardware, table } from '../report.ts'
import {
  freshHome,
  importInto,
  megabytesOf,
  SUITE as suite,
  timed,
  vaultMegabytes,
  windowCore,
} from './bench-vault.ts'
import { timeActions } from './everyday.ts'
import { NEEDLE, writeSmallRows } from './workload.ts'

/** Figures without targets, for a million short traces. It runs only when it is named. */
export const million: Benchmark = {
  sides: [],
  async run({ size: traces = 1_000_000 }, scratch) {
    const rows: string[][] = []
    const note = (name: string, value: string): void => {
      say(`${name}: ${value}`)
      rows.push([name, value])
    }
    const home = freshHome(scratch, 'million')
    const file = writeSmallRows(join(home, 'rows.jsonl'), traces)
    const sized = (): string =>
      `${figure(vaultMegabytes(home), 'MB')}, ${figure(vaultMegabytes(home) / megabytesOf(file), 'times')} the input`
    note('Input', figure(megabytesOf(file), 'MB'))
    const { seconds, megabytes } = importInto(home, [file], traces)
    note('Import', `${figure(seconds, 's')}, in ${figure(megabytes, 'MB')}`)
    note('Vault', sized())
    note('Indexing for search', figure(holdfastIn(home, 'search', NEEDLE).seconds, 's'))
    note('Vault with its index', sized())
    for (const [name, [ms = 0]] of await timeActions({ home, traces })) note(name, figure(ms, 'ms'))

    const { core, call } = windowCore(home)
    await call('vault.unlock', { vault: join(home, 'vault') })
    const delays = monitorEventLoopDelay()
    delays.enable()
    await pause(20)
    try {
      for (const [name, work] of Object.entries({
        'List of suites': () => call('suites.list', {}),
        Leaderboard: () => call('suites.leaderboard', { suite }),
        'First page of the task grid': () => call('suites.grid', { suite, plain: true }),
        Controls: () => call('controls.read', { suite, mostIds: 100 }),
      })) {
        note(name, figure(await timed(work), 'ms'))
        // A hold is recorded only once the event loop has turned again.
        await pause(20)
      }
      note('Longest hold on the main thread in those four', figure(delays.max / 1e6, 'ms'))
    } finally {
      delays.disable()
      await core.close()
    }
    console.log(`\n${table([`${showCount(traces)} short traces`, ''], rows)}\n\n${hardware()}`)
    return true
  },
}
