import type { Leaderboard } from '../leaderboard.ts'
import type { TaskSummary } from '../task.ts'
import { type Page, pageOf, suiteId, takes } from './method.ts'

export interface SuiteSummary {
  id: string
  title: string
  version: string
  tasks: number
  holdouts: number
  traces: number
  graded: number
  models: string[]
}

export interface GridCell {
  model: string
  /** The cell's first trace. */
  traceId: string
  traces: number
  passed: number
  errors: number
  unscored: number
  score: number | null
}

export interface GridRow extends TaskSummary {
  cells: GridCell[]
}

export const suiteMethods = {
  'suites.list': takes({}).returns<SuiteSummary[]>(),
  'suites.leaderboard': takes({ suite: suiteId }).returns<Leaderboard>(),
  'suites.grid': takes({ suite: suiteId, ...pageOf }).returns<Page<GridRow>>(),
}
