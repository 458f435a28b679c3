import { createContext, Script } from 'node:vm'
import { CheckFault } from './check-type.ts'

const LIMIT_MS = 1000
const call = new Script('work()')
let context: { work?: () => unknown } | undefined

let isWatched = false

/** Runs a user's pattern. V8 can interrupt a regular expression only through a script's timeout. */
export function withinTimeLimit<T>(what: string, work: () => T): T {
  if (isWatched) return work()
  try {
    return watched(work)
  } catch (error) {
    if (!isRunaway(error)) throw error
    const ending = error instanceof RangeError ? 'ran out of stack' : `was stopped after ${LIMIT_MS / 1000} s`
    throw new CheckFault(
      `${what} ${ending}. This is the check's fault, not the answer's: simplify it, then score again.`,
    )
  }
}

/**
 * Runs several scorings under one timeout, because each timeout starts a thread and costs more than most patterns.
 * If it fires, they are run again with a timeout for each pattern, so each must be safe to repeat.
 */
export function underOneTimeLimit<T>(scorings: (() => T)[]): T[] {
  const all = (): T[] => scorings.map((score) => score())
  try {
    return scorings.length > 1 ? watched(all) : all()
  } catch (error) {
    if (!isRunaway(error)) throw error
    return all()
  }
}

function watched<T>(work: () => T): T {
  context ??= createContext({})
  context.work = work
  isWatched = true
  try {
    return call.runInContext(context, { timeout: LIMIT_MS })
  } finally {
    isWatched = false
  }
}

function isRunaway(error: unknown): boolean {
  return error instanceof RangeError || (error as { code?: string }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
}
