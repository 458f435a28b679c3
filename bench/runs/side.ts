import type { Cost } from '../measure.ts'
import type { Totals } from './workload.ts'

/** One of the tools that are compared. */
export type Side = {
  name: string
  label: string
  install(): void
  /** Untimed: leaves in `home` all that a run needs. Each round gets a copy. */
  prepare(home: string, baseUrl: string): void
  /** Times one run of every task, and then reads the tool's own totals. */
  run(home: string, baseUrl: string): Cost & { totals: Totals }
}
