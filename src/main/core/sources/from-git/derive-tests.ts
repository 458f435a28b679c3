import { plainName, testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { TestResult } from '#shared/model/playback.ts'

export interface DerivedTests {
  turnGreen: string[]
  stayGreen: string[]
  flaky: string[]
  /** They never passed with the fix. */
  red: string[]
  /** Those of `turnGreen` that never reported without the fix, as when their file can't load. */
  unloaded: string[]
}

/** Sorts the tests by their results in repeated runs without the fix and with it, read as grading will read them. */
export function deriveTests(before: TestResult[][], after: TestResult[][]): DerivedTests {
  const without = before.map(testStatusesIn)
  const withFix = after.map(testStatusesIn)
  const passes = (runs: typeof without, name: string): boolean | 'sometimes' => {
    const count = runs.filter((standing) => standing(name) === 'passed').length
    return count === runs.length || (count > 0 && 'sometimes')
  }
  const names = [...new Set(after.flat().map(({ name }) => plainName(name)))].sort()
  const groups = Object.groupBy(names, (name) => {
    const was = passes(without, name)
    const is = passes(withFix, name)
    if (was === 'sometimes' || is === 'sometimes') return 'flaky'
    return is ? (was ? 'stayGreen' : 'turnGreen') : 'red'
  })
  const { turnGreen = [], stayGreen = [], flaky = [], red = [] } = groups
  // A group reports as a test too. It counts only where it fails by itself, with every test in it green.
  const anyGroup = groupsOf(names)
  const explained = groupsOf([...turnGreen, ...flaky, ...red])
  const tests = (all: string[]): string[] => all.filter((name) => !anyGroup.has(name))
  const turning = turnGreen.filter((name) => !explained.has(name))
  return {
    turnGreen: turning,
    stayGreen: tests(stayGreen),
    flaky: tests(flaky),
    red: tests(red),
    unloaded: turning.filter((name) => without.every((standing) => standing(name) === 'missing')),
  }
}

function groupsOf(names: string[]): Set<string> {
  return new Set(names.flatMap((name) => [...name.matchAll(/ > /g)].map(({ index }) => name.slice(0, index))))
}
