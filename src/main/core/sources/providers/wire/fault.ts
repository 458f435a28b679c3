import type { OwnEnding } from '#shared/model/trace.ts'
import type { Usage } from './call.ts'
/**
 * Why an attempt brought no reply. `cause` is in Holdfast's own few words and is safe to show anywhere.
 * `detail` is advice or the server's message, which may quote the prompt.
 */
export type Fault = { cause: string; detail: string | null; usage?: Usage } & (
  | { kind: 'passing'; hintMs: number | null; timedOut: boolean }
  | { kind: 'final'; endedBy?: OwnEnding }
  | { kind: 'key' | 'quota' }
)

export const CUT_AT_BUDGET = 'cut at the time budget'

export function passing(cause: string, detail: string | null = null, hintMs: number | null = null): Fault {
  return { kind: 'passing', cause, detail, hintMs, timedOut: false }
}

export function final(cause: string, detail: string | null = null): Fault {
  return { kind: 'final', cause, detail }
}
