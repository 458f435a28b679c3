import type { Rejection } from '#shared/api/imports.ts'
import { asProblem, type Problem, type Remedy } from '#shared/api/problem.ts'

/** A fault in a user's file. Whoever catches it adds the file's name. */
export class BadInput extends Error {
  readonly where: string | undefined
  readonly remedy: Remedy | undefined

  constructor(reason: string | Problem, where?: string) {
    const { message, remedy } = asProblem(reason)
    super(message)
    this.where = where
    this.remedy = remedy
  }

  /** As a report lists it. `record` is the place of a fault that knows none of its own. */
  asRejection(file: string, record = 'whole file'): Rejection {
    return {
      file,
      where: this.where ?? record,
      reason: this.message,
      ...(this.remedy && { remedy: this.remedy }),
    }
  }
}
