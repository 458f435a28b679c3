export const TASK_COUNT = 360
export const REPEATS = 3
export const TEST_FILE = 'test/rates.test.js'
export const GRADE = 'node --test-reporter=tap {file}'

export type Task = {
  id: string
  turnGreen: string[]
  stayGreen: string[]
  tests: string
  /** The module under test, as each solution leaves it. */
  source: Record<'reference' | 'empty' | 'blank', string>
}

const FEWEST_TESTS = 26
const MOST_TESTS = 140

export function tasks(): Task[] {
  return Array.from({ length: TASK_COUNT }, (_, index) => {
    const count = FEWEST_TESTS + Math.round((index * (MOST_TESTS - FEWEST_TESTS)) / (TASK_COUNT - 1))
    const [rate, threshold] = [index + 2, Math.floor(count / 2)]
    const names = Array.from({ length: count }, (_, units) => `task ${index} charges for ${units} units`)
    const module = (above: string): string =>
      `export const charge = (units) => (units < ${threshold} ? units * ${rate} : ${above})\n`
    const cases = names.map(
      (name, units) =>
        `test('${name}', () => assert.equal(charge(${units}), ${units * rate - (units < threshold ? 0 : 1)}))`,
    )
    return {
      id: `task-${index}`,
      stayGreen: names.slice(0, threshold),
      turnGreen: names.slice(threshold),
      tests: [
        "import assert from 'node:assert/strict'",
        "import { test } from 'node:test'",
        "import { charge } from '../rates.js'",
        ...cases,
      ].join('\n'),
      source: { reference: module(`units * ${rate} - 1`), empty: module(`units * ${rate}`), blank: '' },
    }
  })
}
