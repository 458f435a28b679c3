import { expect, test } from 'vitest'
import { expectationsKey } from './reference.ts'

test('a reference is recorded again when its lockfile changes, and not when another file does', () => {
  const keyWith = (lockfile, readme) =>
    expectationsKey({
      coding: { reference: { run: 'tool' }, cases: [], prepare: { command: 'npm ci', inputs: ['lock'] } },
      packet: {
        files: [
          { path: 'repo/lock', sha256: lockfile },
          { path: 'repo/readme', sha256: readme },
        ],
      },
    })
  expect(keyWith('a', 'a')).toBe(keyWith('a', 'b'))
  expect(keyWith('a', 'a')).not.toBe(keyWith('b', 'a'))
})
