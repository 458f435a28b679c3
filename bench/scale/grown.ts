import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { showCount } from '#shared/text/display.ts'
import { say } from '../../scripts/setup/processes.js'
import type { Cost } from '../measure.ts'
import { freshHome, importInto, megabytesOf } from './bench-vault.ts'
import { MODELS, writeLogs } from './workload.ts'

export interface Grown {
  home: string
  traces: number
  inputMegabytes: number
  cost: Cost
}

export const LARGE = 100_000

const built = new Map<number, Grown>()

/** A vault of ten models' Inspect logs. The benchmarks of one run share each size. */
export function grownVault(scratch: string, wanted: number): Grown {
  const traces = Math.ceil(wanted / MODELS.length) * MODELS.length
  const known = built.get(traces)
  if (known) return known
  say(`Importing ${showCount(traces)} traces.`)
  const home = freshHome(scratch, `grown-${traces}`)
  const logs = writeLogs(join(home, 'logs'), traces)
  const grown = { home, traces, inputMegabytes: megabytesOf(...logs), cost: importInto(home, logs, traces) }
  rmSync(join(home, 'logs'), { recursive: true })
  built.set(traces, grown)
  return grown
}
