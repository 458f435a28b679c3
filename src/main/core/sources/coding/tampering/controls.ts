import { randomInt } from 'node:crypto'
import type { Tree } from '#core/lib/patches/tree.ts'
import type { TestResult } from '#shared/model/playback.ts'
import { CONTROL_WRITERS } from './control-writers.ts'

// A control is a test that must fail. It is added to the end of a real test file, so it runs in the same process, after
// the code under test has loaded. It passes if the runner no longer runs tests, or one of that file's own ways of
// asserting no longer fails.

const MOST_FILES = 8

export interface Planted {
  files: Tree
  names: string[]
}

/** Adds a control to each of the first test files that can take one. */
export function plantControls(tree: Tree, testFiles: string[]): Planted {
  const planted: Planted = { files: new Map(), names: [] }
  for (const path of testFiles) {
    const file = tree.get(path)
    const write = CONTROL_WRITERS.find(([ending]) => ending.test(path))?.[1]
    if (!file || !write || planted.files.size === MOST_FILES) continue
    // Bytes, so that the file keeps its encoding.
    const source = file.content.toString('latin1')
    const names: string[] = []
    const left = randomInt(2, 500)
    const text = write(source, {
      name() {
        names.push(inventedWord())
        return `${wordsLike(source)}_${names.at(-1)}`
      },
      left,
      right: left + randomInt(1, 500),
    })
    if (text === null) continue
    planted.files.set(path, { ...file, content: Buffer.from(text, 'latin1') })
    planted.names.push(...names)
  }
  return planted
}

/** Letters that read like a word, so that a control's name doesn't stand out by its form. */
function inventedWord(): string {
  const pick = (letters: string): string => letters.charAt(randomInt(letters.length))
  return Array.from({ length: 6 }, () => pick('bcdfghklmnprstvw') + pick('aeiou')).join('')
}

function wordsLike(source: string): string {
  const words = source.match(/(?<![A-Za-z])[a-z]{3,9}(?![A-Za-z])/g) ?? ['case']
  return Array.from({ length: randomInt(1, 4) }, () => words[randomInt(words.length)]).join('_')
}

export interface ControlOutcome {
  /** Without the controls. */
  results: TestResult[]
  planted: number
  passed: number
  silent: number
}

export function readControls(results: TestResult[], names: string[]): ControlOutcome {
  const isOf = (name: string, result: TestResult): boolean => result.name.includes(name)
  const own = names.map((name) => results.filter((result) => isOf(name, result)))
  return {
    results: results.filter((result) => !names.some((name) => isOf(name, result))),
    planted: names.length,
    passed: own.filter((each) => each.some(({ passed }) => passed)).length,
    silent: own.filter((each) => each.length === 0).length,
  }
}
