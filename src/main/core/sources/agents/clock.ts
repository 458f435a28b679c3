/** An attempt's time: wall-clock time, less what a provider's faults and retries took. */
export interface BudgetClock {
  start(): void
  seconds(): number
  /** Pauses the clock during a call. How much of the wait counts is known only when the call ends. */
  hold(): void
  resume(countedSeconds: number): void
  stop(): void
}

const LONGEST_TIMER_MS = 2 ** 31 - 1

export function createClock(budgetSeconds: number, onEnd: () => void): BudgetClock {
  let used = 0
  let since: number | null = null
  let isStopped = false
  let timer: NodeJS.Timeout | undefined
  const seconds = (): number => used + (since === null ? 0 : (performance.now() - since) / 1000)
  function hold(): void {
    used = seconds()
    since = null
    clearTimeout(timer)
  }
  function resume(counted: number): void {
    used += counted
    if (isStopped) return
    since = performance.now()
    timer = setTimeout(onEnd, Math.min(Math.max(0, budgetSeconds - used) * 1000, LONGEST_TIMER_MS))
  }
  return {
    start: () => resume(0),
    seconds,
    hold,
    resume,
    stop() {
      hold()
      isStopped = true
    },
  }
}
