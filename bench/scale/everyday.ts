import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { readKeys, wrapKey, writeKeys } from '#core/storage/vault/key-file.ts'
import type { Call } from '#shared/api/index.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { showCount } from '#shared/text/display.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Benchmark } from '../benchmark.ts'
import { type Comparison, reportRatios } from '../report.ts'
import { race, requireCount, SUITE as suite, windowCore } from './bench-vault.ts'
import { grownVault, LARGE } from './grown.ts'
import { MODELS, NEEDLE } from './workload.ts'

const PASSPHRASE = 'a long benchmark passphrase'
// A screenful, which the smaller vault can fill under every filter too.
const SCREENFUL = 15
const ROUNDS = 31

interface Opened {
  call: Call
  unlock(): Promise<unknown>
  /** Traces from all over the vault, so that each round reads pages that are not in the cache. */
  traceIds: string[]
  close(): Promise<void>
}

type Action = [name: string, work: (opened: Opened, round: number) => Promise<unknown>]

const SCANNING: TraceFilter[] = [{ split: 'holdout' }, { text: 'bench/1' }]

const filtering =
  (filter: TraceFilter): Action[1] =>
  async ({ call }) => {
    await call('traces.list', { suite, filter, limit: SCREENFUL })
    await call('traces.count', { suite, filter })
  }

/** Each makes the calls that its screen makes. */
const ACTIONS: Action[] = [
  ['First page of a list', ({ call }) => call('traces.list', { suite })],
  ['Filter by model and result', filtering({ model: MODELS[9], result: 'passed' })],
  ['Filter by a rare result', filtering({ result: 'error' })],
  ['Filter by not graded', filtering({ graded: false })],
  [
    'Filter by split or text, first page',
    async ({ call }) => {
      for (const filter of SCANNING) await call('traces.list', { suite, filter, limit: SCREENFUL })
    },
  ],
  [
    'Filter by split or text, its count',
    async ({ call }) => {
      for (const filter of SCANNING) await call('traces.count', { suite, filter })
    },
  ],
  [
    'Open a trace',
    async ({ call, traceIds }, round) => {
      const traceId = traceIds[round] as string
      await call('traces.get', { traceId })
      await call('traces.steps', { traceId, limit: 40 })
      await call('traces.neighbours', { suite, traceId })
    },
  ],
  [
    'Save a grade',
    ({ call, traceIds }, round) =>
      call('grades.save', { traceId: traceIds[round] as string, outcome: 'partial', note: 'Half of it.' }),
  ],
  [
    'A selective search',
    async ({ call }) => {
      const { items } = await call('search.run', { suite, text: NEEDLE })
      requireCount('The search', Math.min(items.length, 1), 1)
    },
  ],
]

/** Gives the vault a passphrase until it is closed, so that unlocking costs what it does in use. */
async function open(home: string, traces: number): Promise<Opened> {
  const vault = join(home, 'vault')
  const keys = readKeys(vault)
  if (keys.kind !== 'demo') throw new Error(`${vault} has a passphrase already.`)
  const key = Buffer.from(keys.key, 'base64')
  const recovery = await wrapKey(key, randomBytes(16).toString('hex'))
  writeKeys(vault, { kind: 'wrapped', passphrase: await wrapKey(key, PASSPHRASE), recovery })
  const { core, call } = windowCore(home)
  const unlock = async (): Promise<unknown> => {
    await call('vault.unlock', { vault, passphrase: PASSPHRASE })
    return call('suites.list', {})
  }
  await unlock()
  say(`Indexing ${showCount(traces)} traces for search.`)
  await call('search.run', { suite, text: NEEDLE })
  await call('findings.scan', { suite })
  await call('holdouts.reveal', { suite })
  const traceIds: string[] = []
  for (let round = 0; round < ROUNDS; round++) {
    const { items } = await call('traces.list', {
      suite,
      after: Math.floor((round * traces) / ROUNDS),
      limit: 1,
    })
    traceIds.push(...items.map(({ traceId }) => traceId))
  }
  return { call, unlock, traceIds, close: () => core.close().then(() => writeKeys(vault, keys)) }
}

/** The median milliseconds of each action, in each vault. */
async function timeActions(...vaults: { home: string; traces: number }[]): Promise<Map<string, number[]>> {
  const opened: Opened[] = []
  try {
    for (const { home, traces } of vaults) opened.push(await open(home, traces))
    const times = new Map<string, number[]>()
    for (const [name, work] of ACTIONS)
      times.set(name, await race(ROUNDS, ...opened.map((each) => (round: number) => work(each, round))))
    return new Map([['Unlock', await race(5, ...opened.map(({ unlock }) => unlock))], ...times])
  } finally {
    for (const { close } of opened) await close()
  }
}

/** What a reviewer does all day, in a large vault and in one a hundredth of its size. */
export const everyday: Benchmark = {
  sides: [],
  async run({ size = LARGE }, scratch) {
    const [small, large] = [grownVault(scratch, Math.max(400, size / 100)), grownVault(scratch, size)]
    const rows = [...(await timeActions(small, large))].map(
      ([name, [bare = 0, ours = 0]]): Comparison => ({
        name,
        unit: 'ms',
        bare,
        ours,
        most: name.endsWith('its count') ? 3 : 2,
      }),
    )
    return reportRatios(['Everyday work', `${showCount(small.traces)} traces`, showCount(large.traces)], rows)
  },
}
