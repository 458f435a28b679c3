import type { Params } from '#shared/api/index.ts'

/** A task as a list gives it, before it meets the schema. */
export interface ListedTask {
  where: string
  fields: Record<string, unknown>
  notCarried: { assertion: string; reason: string }[]
}

export interface ListContext {
  file: string
  options: Params<'imports.tasks'>
  warn(message: string): void
  /** A mistake in one row. The others are still read, so that all are named at once. */
  mistake(where: string, message: string): void
}
