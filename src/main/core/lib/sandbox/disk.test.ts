import { randomBytes } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { diskMeter } from './disk.ts'

test('what a stopped command wrote after it was measured is not held against the next', () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const folder = scratch()
  const watch = diskMeter([folder])
  const afterWriting = (name, megabytes, isOver) => {
    writeFileSync(join(folder, name), randomBytes(megabytes * 2 ** 20))
    vi.advanceTimersByTime(5000)
    return isOver()
  }
  const first = watch(3 * 2 ** 20)
  expect([afterWriting('a', 2, first), afterWriting('b', 2, first)]).toEqual([false, true])
  afterWriting('as it was stopped', 3, () => {})
  const second = watch(3 * 2 ** 20)
  expect([afterWriting('c', 0, second), afterWriting('d', 2, second)]).toEqual([false, true])
})
