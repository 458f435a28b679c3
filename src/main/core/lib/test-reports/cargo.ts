import type { TestResult } from '#shared/model/playback.ts'

const TARGET = /^\s+(?:Running (?:unittests )?(\S+) \(.*\/([^/]+?)-[0-9a-f]+\)|Doc-tests (\S+))$/
const RESULT = /^test (.+?)(?: - should panic)? \.\.\. (ok|FAILED|ignored)/

/** What `cargo test` prints, with standard error, which names each target, joined to it. `undefined` for any other text. */
export function readCargo(text: string): TestResult[] | undefined {
  if (!/^running \d+ tests?$/m.test(text)) return undefined
  const results: TestResult[] = []
  let target: string[] = []
  let isQuoting = false
  for (const line of text.split('\n')) {
    const [isTarget, file, crate, documented] = TARGET.exec(line) ?? []
    if (isTarget) target = documented ? [documented, 'doc'] : [crate ?? '', file ?? '']
    // What failing tests printed follows the results, and may hold anything.
    if (line === 'failures:' || /^running \d+ tests?$/.test(line)) isQuoting = line === 'failures:'
    const [, name, result] = (!isQuoting && RESULT.exec(line)) || []
    // A documentation test is named by its line, which any edit above it moves.
    if (name)
      results.push({
        name: [...target, name.replace(/ \(line \d+\)/, '')].join(' > '),
        passed: result === 'ok',
      })
  }
  return results
}
