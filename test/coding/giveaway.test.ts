import { expect, test } from 'vitest'
import { diffTrees } from '#core/lib/patches/patch.ts'
import { textEntry } from '#core/lib/patches/tree.ts'
import { giveawayIn } from '#core/sources/acceptance/giveaway.ts'

function warningFor(quoted, { before = '', path = 'src/main.ts' } = {}) {
  const repo = new Map([[path, textEntry(`${before}\n`)]])
  const fixed = new Map([[path, textEntry(`${before}\nuse(${quoted})\n`)]])
  return giveawayIn(`Mend it, with \`${quoted}\`.`, diffTrees(repo, fixed), repo)
}

test.each([
  'timeoutMs * 1000',
  'total - discount',
  'retries-- > 0',
  'low<high && high>limit',
  'settings?.timeout ?? 30',
  'isOld?seconds:millis',
  '!settings.isOld',
  'names.toSorted()',
  "argv.includes('--timeout-ms')",
])('a prompt that quotes the logic %s gives the fix away', (quoted) => {
  expect(warningFor(quoted)).toBe(`The prompt gives the fix away, by quoting its code: ${quoted}`)
})

test.each([
  'PINGER_TIMEOUT_MS',
  '--timeout-ms',
  'pinger -t 500 --quiet',
  '[--timeout-ms <milliseconds>]',
  'retry-a-few-times',
  'load(path: string, strict?: boolean): Promise<Map<string, Row[]>>',
  'def load(path, *names, **options) -> dict',
  '/orders?page=2&size=50',
  'reports/**/*.json',
  'Nothing to undo!',
  "'Delete this order?'",
])('a prompt may give the name, signature or message %s', (quoted) => {
  expect(warningFor(quoted)).toBeNull()
})

test('code that the repository already holds, or that only a note gains, gives nothing away', () => {
  expect(warningFor('timeoutMs * 1000', { before: 'wait(timeoutMs*1000)' })).toBeNull()
  expect(warningFor('timeoutMs * 1000', { path: 'README.md' })).toBeNull()
})
