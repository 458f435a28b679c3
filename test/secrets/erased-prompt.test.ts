import { join } from 'node:path'
import { expect, test } from 'vitest'
import { decryptedPages } from '#test/pages.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const PERSONAL = 'My card ends in 4417 and I live at the old lighthouse. Where is my parcel?'
const row = (traceId, task, model, prompt) => ({
  ...{ traceId, task, model, prompt, passed: true },
  messages: [
    { role: 'user', content: prompt },
    { role: 'assistant', content: 'It is on its way.' },
  ],
})

test('a prompt that came only from an erased trace goes from every version, and scores, chains and seals hold', async () => {
  const { call, importFiles, folder } = await openTestVault()
  const files = {
    'r.json': [
      row('one', 'parcel', 'a', PERSONAL),
      row('two', 'hours', 'a', 'When do you open on holidays?'),
    ],
  }
  await importFiles(files)
  await call('imports.run', { suite, paths: [scratch({ 'v.csv': 'task,model,passed\nparcel,b,false' })] })
  await call('tasks.setSplit', { suite, task: 'parcel', split: 'public' })
  const seal = (await call('suites.seal', { suite, out: join(scratch(), 'seal.json') })).out
  const before = await call('suites.leaderboard', { suite })
  await call('traces.erase', { traceIds: ['one'], reason: 'personal data' })

  expect(decryptedPages(folder).includes('lighthouse')).toBe(false)
  await importFiles(files)
  const site = scratch()
  await call('suites.publish', { suite, out: site })
  expect(filesHolding(site, ['lighthouse'])).toEqual([])
  expect(await call('suites.leaderboard', { suite })).toEqual(before)
  await call('notes.save', { traceId: 'one', text: 'The old lighthouse again.' })
  expect((await call('traces.get', { traceId: 'one' })).notes.map(({ text }) => text)).toEqual(['[erased]'])
  await call('traces.erase', { traceIds: ['one'], reason: 'again' })
  expect((await call('vault.check', {})).problems).toEqual([])
  const disclose = (task) =>
    call('tasks.disclose', { suite, task, to: 'A buyer', out: join(scratch(), 'task.json') })
  expect(await call('briefs.verify', { path: (await disclose('hours')).out, seal })).toMatchObject({
    ok: true,
  })
  await expect(disclose('parcel')).rejects.toThrow('was erased after it was sealed')
})

test('a prompt stays while another trace holds it, and goes with the last', async () => {
  const { call, importFiles } = await openTestVault()
  await importFiles(
    { 'r.json': [row('one', 'parcel', 'a', PERSONAL), row('two', 'parcel', 'b', PERSONAL)] },
    { split: 'public' },
  )
  const promptAfter = async (traceId) => {
    await call('traces.erase', { traceIds: [traceId], reason: 'personal data' })
    return (await call('tasks.get', { suite, task: 'parcel' })).packet.prompt
  }
  expect([await promptAfter('one'), await promptAfter('two')]).toEqual([
    PERSONAL,
    expect.stringMatching(/^\[erased\]/),
  ])
})
