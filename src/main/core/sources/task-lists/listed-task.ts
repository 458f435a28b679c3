import type { Params } from '#shared/api/index.ts'
import type { Problem } from '#shared/api/problem.ts'

/** A task as a list gives it, before it meets the schema. */
export interface ListedTask {
  where: string
  fields: Record<string, unknown>
  notCarried: { assertion: string; reason: string }[]
}

export interface ListContext {
  file: string
  options: Params<'imports.tasks'>
  warn(warning: string | Problem): void
  /** A mistake in one row. The others are still read, so that all are named at once. */
  mistake(where: string, problem: Problem): void
}
