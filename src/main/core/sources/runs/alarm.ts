/** A wait that can only be brought forward. */
export function createAlarm(): { wait(ms: number): Promise<void>; ringIn(ms: number): void } {
  let ring = (): void => {}
  let due = 0
  let timer: NodeJS.Timeout | undefined
  const ringIn = (ms: number): void => {
    if (performance.now() + ms >= due) return
    due = performance.now() + ms
    clearTimeout(timer)
    if (ms === 0) ring()
    else timer = setTimeout(ring, ms)
  }
  return {
    ringIn,
    wait: (ms) =>
      new Promise((resolve) => {
        ring = resolve
        due = Number.POSITIVE_INFINITY
        ringIn(ms)
      }),
  }
}
