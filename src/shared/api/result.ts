import { asProblem, type Problem, type RemedyWords, wordProblem } from './problem.ts'
/** Why a call failed. Every code but `bug` is an expected outcome, with a message written for the user. */
export type ErrorCode =
  | 'bad-input'
  | 'not-found'
  | 'locked'
  | 'wrong-passphrase'
  | 'newer-vault'
  | 'damaged'
  | 'storage'
  | 'blocked'
  | 'masked'
  | 'cancelled'
  | 'bug'

export interface Failure {
  code: ErrorCode
  message: string
  /** The lines of `message` with what the user can do about each. Present only where that depends on the host. */
  problems?: Problem[]
  details?: unknown
}

/** The one envelope that every transport carries, because thrown errors lose their fields across IPC. */
export type Result<T> = { ok: true; value: T } | { ok: false; error: Failure }

export class HoldfastError extends Error {
  readonly code: ErrorCode
  readonly problems: Problem[] | undefined
  readonly details: unknown

  /** Several problems make a line each. */
  constructor(code: ErrorCode, said: string | Problem | Problem[], details?: unknown) {
    const problems = [said].flat().map(asProblem)
    super(problems.map(({ message }) => message).join('\n'))
    this.name = 'HoldfastError'
    this.code = code
    this.problems = problems.some(({ remedy }) => remedy) ? problems : undefined
    this.details = details
  }
}

/** A host passes its `words`, and gets errors whose message says what to do there. */
export function unwrap<T>(result: Result<T>, words?: RemedyWords): T {
  if (result.ok) return result.value
  const { code, message, problems = [{ message }], details } = result.error
  throw new HoldfastError(
    code,
    words ? problems.map((each) => wordProblem(each, words)).join('\n') : problems,
    details,
  )
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
