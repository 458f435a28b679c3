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
  details?: unknown
}

/** The one envelope that every transport carries, because thrown errors lose their fields across IPC. */
export type Result<T> = { ok: true; value: T } | { ok: false; error: Failure }

export class HoldfastError extends Error {
  readonly code: ErrorCode
  readonly details: unknown

  constructor(code: ErrorCode, message: string, details?: unknown) {
    super(message)
    this.name = 'HoldfastError'
    this.code = code
    this.details = details
  }
}

export function unwrap<T>(result: Result<T>): T {
  if (result.ok) return result.value
  throw new HoldfastError(result.error.code, result.error.message, result.error.details)
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
