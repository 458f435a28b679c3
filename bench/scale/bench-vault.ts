import { mkdirSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { type Core, createCore } from '#core/app/create-core.ts'
import { createDemoVault } from '#core/storage/vault/vault.ts'
import type { Call } from '#shared/api/index.ts'
import { unwrap } from '#shared/api/result.ts'
import { ROOT } from '../../scripts/setup/processes.js'
import { bundleAround, portsFor } from '../../src/main/bundle.ts'
import { type Cost, holdfastIn, measure, median } from '../measure.ts'

export const SUITE = 'bench'
const PATIENCE_MS = 15_000

/** It is encrypted like any other, but has no passphrase, whose derivation would hide what is measured. */
export function freshHome(scratch: string, name: string): string {
  const home = join(scratch, name)
  mkdirSync(home, { recursive: true })
  createDemoVault(join(home, 'vault'), 'Benchmark', () => new Date()).db.close()
  return home
}

/** The built command, as a whole process. */
export function importInto(home: string, files: string[], expected: number): Cost {
  const { stdout, ...cost } = holdfastIn(home, 'import', ...files, '--suite', SUITE, '--json')
  requireCount('Holdfast', JSON.parse(stdout).imported, expected)
  return cost
}

export function bareImport(home: string, files: string[], expected: number): Cost {
  const script = join(ROOT, 'bench/scale/bare-import.ts')
  const { stdout, ...cost } = measure({ script, args: files, home, env: {} })
  requireCount('The bare loop', Number(stdout), expected)
  return cost
}

export function requireCount(who: string, count: number, expected: number): void {
  if (count !== expected) throw new Error(`${who} counted ${count} where there are ${expected}.`)
}

/** The core as a window has it, with the built worker. */
export function windowCore(home: string): { core: Core; call: Call } {
  const core = createCore({
    ...portsFor(bundleAround(pathToFileURL(join(ROOT, 'out/main/index.js')).href)),
    window: { settingsFolder: join(home, 'settings'), requestedVault: null },
  })
  return { core, call: (async (method, input) => unwrap(await core.call(method, input))) as Call }
}

export async function timed(work: () => unknown): Promise<number> {
  const started = performance.now()
  await work()
  return performance.now() - started
}

/** The median milliseconds of each side. They take turns, so that a busy spell falls on all. Slow work gets fewer rounds. */
export async function race(rounds: number, ...sides: ((round: number) => unknown)[]): Promise<number[]> {
  const times = sides.map((): number[] => [])
  const until = performance.now() + PATIENCE_MS
  for (let round = 0; round < rounds && performance.now() < until; round++)
    for (const [index, side] of sides.entries()) times[index]?.push(await timed(() => side(round)))
  return times.map(median)
}

export function megabytesOf(...files: string[]): number {
  return files.reduce((sum, file) => sum + statSync(file).size, 0) / 1e6
}

export function vaultMegabytes(home: string): number {
  const folder = join(home, 'vault')
  return megabytesOf(...readdirSync(folder).map((name) => join(folder, name)))
}
