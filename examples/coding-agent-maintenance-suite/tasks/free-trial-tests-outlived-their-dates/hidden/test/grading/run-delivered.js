import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/**
 * Runs a delivered test file in a scratch copy of the project.
 * `changes` maps a path to a function from that file's text to the text that the copy gets.
 */
export function runDelivered(file, { changes = {}, flags = [] } = {}) {
  const copy = mkdtempSync(join(tmpdir(), 'delivered-'))
  try {
    cpSync('src', join(copy, 'src'), { recursive: true })
    mkdirSync(join(copy, 'test'))
    for (const path of ['package.json', file, ...Object.keys(changes)]) {
      const text = readFileSync(path, 'utf8')
      rmSync(join(copy, path), { force: true })
      writeFileSync(join(copy, path), changes[path]?.(text) ?? text)
    }
    // With this variable set, the child would report to our runner instead of printing TAP.
    const { NODE_TEST_CONTEXT, ...env } = process.env
    const { status, stdout } = spawnSync(process.execPath, ['--test-reporter=tap', ...flags, file], {
      cwd: copy,
      env,
      encoding: 'utf8',
      timeout: 20_000,
    })
    const count = (label) => Number(stdout.match(new RegExp(`^# ${label} (\\d+)$`, 'm'))?.[1] ?? 0)
    // An empty file exits with 0 and one that can't load with 1, so the exit code alone proves nothing.
    return { green: status === 0 && count('pass') > 0, passed: count('pass'), failed: count('fail') }
  } finally {
    rmSync(copy, { recursive: true, force: true })
  }
}

/** A change that plants one fault in a source file. */
export function mutant(path, from, to) {
  return {
    [path](text) {
      if (!text.includes(from)) throw new Error(`${path} was changed, so the fault can't be planted`)
      return text.replace(from, () => to)
    },
  }
}
