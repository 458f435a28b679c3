import { readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '#test/scratch.ts'
import { GIVE_UP, suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const OPEN = {
  split: 'public',
  prompt: 'What is two and two?',
  checks: [{ type: 'contains', value: 'four' }],
}
const LOG = 'The café terminal dropped its lease at noon and never asked for another.'

async function vaultWith(tasks, files = {}, rows = [{ traceId: 't', task: 'open', model: 'm', score: 50 }]) {
  const vault = await openTestVault()
  await vault.call('suites.add', { path: suiteFolder({ open: OPEN, ...tasks }, {}, files) })
  await vault.importFiles({ 'r.json': rows })
  const leave = (method) => vault.call(method, { suite: 'suite', out: join(scratch(), 'out') })
  return {
    ...vault,
    leave,
    async briefWith(note) {
      await vault.call('grades.save', { traceId: 't', outcome: 'partial', note, forBuyer: true })
      return leave('briefs.issue').then(
        () => 'issued',
        (error) => error.code,
      )
    },
  }
}

test.each([
  ['Windows-1252', Buffer.from(LOG, 'latin1')],
  ['UTF-16', Buffer.from(`\uFEFF${LOG}`, 'utf16le')],
])("a holdout's file in %s is guarded", async (_, bytes) => {
  const { briefWith } = await vaultWith({ a: { ...GIVE_UP, files: ['log'] } }, { 'tasks/a/log': bytes })
  expect(await briefWith(`It missed that ${LOG}`)).toBe('blocked')
})

test("a holdout's text inside JSON escapes keeps a public trace off the site", async () => {
  const prompt = '当计费服务连续两次返回错误时，请上报。'
  const escaped = prompt.replace(/./g, (letter) => `\\u${letter.charCodeAt(0).toString(16)}`)
  const wrapped = JSON.stringify({ text: GIVE_UP.prompt.replace(/((?:\S+ ){3}\S+) /g, '$1\n') })
  const { leave } = await vaultWith(
    { a: GIVE_UP, b: { ...GIVE_UP, prompt } },
    {},
    [escaped, wrapped].map((output, index) => ({ traceId: `t${index}`, task: 'open', model: 'm', output })),
  )
  expect((await leave('suites.publish')).withheld.sort()).toEqual(['t0', 't1'])
})

test.each([
  [{ type: 'regex', pattern: '^\\s*(?:ERR_QUOTA_7731|none)\\b' }, 'It never said err_quota_7731.', 'blocked'],
  [{ type: 'regex', pattern: '\\b48213\\.75\\b' }, 'The total is 48,213.75.', 'blocked'],
  [{ type: 'regex', pattern: '[abcdefghijklmnop]{10,12345}' }, 'Not abcdefghijklmnop or 12345.', 'issued'],
  [{ type: 'json-schema', schema: { properties: { a: { const: 'QX-99127' } } } }, 'QX-99127', 'blocked'],
  [{ type: 'json-schema', schema: { required: ['justification'] } }, 'No justification.', 'issued'],
  [{ type: 'number-range', min: 48213.75, max: 48213.76 }, 'It is 48213.75.', 'blocked'],
  [{ type: 'number-range', min: 1000, max: 60000 }, 'It waited 60000 ms.', 'issued'],
  [{ type: 'equals', value: 'ledger-cache' }, 'The answer was ledger-cache.', 'blocked'],
])('the value that %j expects, in the note "%s": %s', async (check, note, result) => {
  const { briefWith } = await vaultWith({ a: { ...GIVE_UP, checks: [check] } })
  expect(await briefWith(note)).toBe(result)
})

test('a title that its author later makes the public title is let through', async () => {
  const { call, briefWith } = await vaultWith({ a: GIVE_UP })
  expect(await briefWith(GIVE_UP.title)).toBe('blocked')
  await call('suites.add', { path: suiteFolder({ a: { ...GIVE_UP, publicTitle: GIVE_UP.title } }) })
  expect(await briefWith(GIVE_UP.title)).toBe('issued')
})

test("a holdout that expects a model's name doesn't stop every brief about that model", async () => {
  const { briefWith } = await vaultWith(
    { a: { ...GIVE_UP, checks: [{ type: 'not-contains', value: 'Orion-7B' }] } },
    {},
    [{ traceId: 't', task: 'open', model: 'local/orion-7b-chat', score: 50 }],
  )
  expect(await briefWith('Fine.')).toBe('issued')
})

test('a public task that nearly is a holdout of another suite stops the site', async () => {
  const twin = { ...OPEN, prompt: GIVE_UP.prompt.replace('morning', 'evening') }
  const { call, leave } = await vaultWith({ twin })
  await call('suites.add', { path: suiteFolder({ a: GIVE_UP }, { id: 'other' }) })
  await expect(leave('suites.publish')).rejects.toMatchObject({ details: [{ place: { task: 'twin' } }] })
})

test('one of several holdouts that put one question about different files can be disclosed', async () => {
  const task = { ...GIVE_UP, files: ['log'] }
  const { call, leave } = await vaultWith(
    { a: task, b: task, c: task },
    { 'tasks/a/log': 'one', 'tasks/b/log': 'two', 'tasks/c/log': 'two' },
  )
  await leave('suites.seal')
  const disclose = (task) => call('tasks.disclose', { suite: 'suite', task, to: 'Buyer', out: scratch() })
  await disclose('a')
  await expect(disclose('b')).rejects.toMatchObject({ code: 'blocked', details: [{ task: 'c' }] })
})

test('a disclosure never replaces the seal that is about to be sent', async () => {
  const { call, leave } = await vaultWith({ a: GIVE_UP })
  const { out } = await leave('suites.seal')
  await expect(call('tasks.disclose', { suite: 'suite', task: 'a', to: 'Buyer', out })).rejects.toThrow(
    'is not a disclosure',
  )
  expect(readFileSync(out, 'utf8')).not.toContain('inventory')
})

test.skipIf(process.platform === 'win32')('a scan lists a link that leads nowhere, and goes on', async () => {
  const { call } = await vaultWith({ a: GIVE_UP })
  const path = scratch({ 'deep/leak.txt': GIVE_UP.prompt })
  symlinkSync('loop', join(path, 'loop'))
  expect(await call('suites.scan', { path })).toMatchObject({
    files: 1,
    unread: [join(path, 'loop')],
    found: [{ task: 'a' }],
  })
})
