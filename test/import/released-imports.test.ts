import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { startCore } from '#test/vault.ts'

const suite = 'suite'

test('files that vault format 15 imported are recognised, and mended where they now read better', async () => {
  const folder = scratch()
  cpSync(join(ROOT, 'test/released/imports-15'), folder, { recursive: true })
  const { call } = startCore()
  await call('vault.unlock', { vault: join(folder, 'vault'), passphrase: 'released sample' })
  const listed = async () => (await call('traces.list', { suite, limit: 100 })).items
  const before = await listed()
  const again = () => call('imports.run', { suite, paths: [join(folder, 'files')] })

  expect(await again()).toMatchObject({ imported: 0, rejected: [] })
  expect(await again()).toMatchObject({ imported: 0, joined: 0, import: null })
  const after = await listed()
  expect(after.map(({ traceId }) => traceId)).toEqual(before.map(({ traceId }) => traceId))
  const figures = (traces) =>
    ['sheet', 'quiz/1', 'x-1']
      .map((id) => traces.find(({ task }) => task === id))
      .map(({ costUsd, outputTokens }) => [costUsd, outputTokens])
  expect([figures(before), figures(after)]).toEqual([
    [
      [null, null],
      [null, 5],
      [0, null],
    ],
    [
      [0.25, null],
      [null, 105],
      [null, null],
    ],
  ])
  expect((await call('vault.check', {})).problems).toEqual([])
})
