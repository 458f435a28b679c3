import { createContext, Script } from 'node:vm'
import { CheckFault } from './check-type.ts'

const LIMIT_MS = 1000
const call = new Script('work()')
let context: { work?: () => unknown } | undefined

/** Runs a user's pattern. V8 can interrupt a regular expression only through a script's timeout. */
export function withinTimeLimit<T>(what: string, work: () => T): T {
  context ??= createContext({})
  context.work = work
  try {
    return call.runInContext(context, { timeout: LIMIT_MS })
  } catch (error) {
    const timedOut = (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
    if (!timedOut && !(error instanceof RangeError)) throw error
    const ending = timedOut ? `was stopped after ${LIMIT_MS / 1000} s` : 'ran out of stack'
    throw new CheckFault(
      `${what} ${ending}. This is the check's fault, not the answer's: simplify it, then score again.`,
    )
  }
}
