import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CHECKS, FIX, HIDDEN_TESTS, repositoryTask, run, SUBMIT, saying, tap } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { serve } from '#test/fake-provider.ts'
import { runnableVault } from '#test/runs.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { withRemedy } from '#test/vault.ts'

const suite = { suite: 'suite' }

/** A task that needs a package which only a loopback registry has. */
async function taskWithDependency() {
  const folder = scratch({
    'package/package.json': { name: 'five', version: '1.0.0', bin: { five: 'five.sh' } },
    'package/five.sh': '#!/bin/sh\necho 5 # installed text',
  })
  execFileSync('tar', ['-czf', 'five.tgz', 'package'], { cwd: folder })
  const tarball = readFileSync(join(folder, 'five.tgz'))
  let downloads = 0
  const registry = await serve((_, response) => {
    downloads += 1
    response.end(tarball)
  })
  const resolved = `${registry.origin}/five.tgz`
  const manifest = { name: 'app', dependencies: { five: resolved } }
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`
  const lock = {
    lockfileVersion: 3,
    packages: {
      '': manifest,
      'node_modules/five': { version: '1.0.0', resolved, integrity, bin: { five: 'five.sh' } },
    },
  }
  const task = (lockfile = lock, id = 'sum') =>
    repositoryTask({
      id,
      coding: {
        prepare: {
          command: `npm ci --no-audit --no-update-notifier --registry ${registry.origin} && ls -A > node_modules/saw`,
          inputs: ['package.json', 'package-lock.json'],
          outputs: ['node_modules'],
        },
      },
      checks: [...CHECKS, { type: 'tests', names: ['agrees with the package'] }],
      files: {
        'repo/package.json': JSON.stringify(manifest),
        'repo/package-lock.json': JSON.stringify(lockfile),
        'hidden/test/new.sh':
          HIDDEN_TESTS + tap('agrees with the package', '[ "$(add 2 3)" = "$(node_modules/.bin/five)" ]'),
      },
    })
  return { task, lock, registry, downloads: () => downloads }
}

test('npm ci runs once, when approved, and its result serves runs, grading and replay offline', async () => {
  const { task, lock, registry, downloads } = await taskWithDependency()
  const replies = [
    run('cat node_modules/saw; node_modules/.bin/five; echo "echo 6" > node_modules/five/five.sh'),
    FIX,
    SUBMIT,
  ]
  const {
    folder,
    call,
    run: start,
    traces,
    server,
  } = await runnableVault({ ...task(), ...task(lock, 'twin') }, { respond: saying(replies) })
  const cli = commandLine(folder)
  await expect(start()).rejects.toMatchObject(withRemedy('prepare-suite', { suite: 'suite' }))
  expect(await cli.run(['suite', 'prepare', 'suite'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('npm ci'),
  })
  expect([downloads(), server.calls.length]).toEqual([0, 0])

  expect(await cli.json('suite', 'prepare', 'suite', '--approve')).toMatchObject([
    { prepared: true, tasks: ['sum', 'twin'] },
  ])
  await cli.json('suite', 'prepare', 'suite', '--approve')
  expect(downloads()).toBe(1)
  await registry.close()
  expect(filesHolding(cli.home, ['installed text']).concat(filesHolding(folder, ['installed text']))).toEqual(
    [],
  )

  await start()
  const [{ traceId, score }] = await traces()
  // The model can't change the package, which every workspace shares.
  expect([score, await call('traces.patch', { traceId })]).toEqual([
    100,
    expect.not.stringContaining('node_modules'),
  ])
  expect((await call('traces.steps', { traceId })).items[3].text).toMatch(
    /^node_modules\npackage-lock.json\npackage.json\n5\n.*Read-only file system/,
  )
  expect(await call('runs.replay', suite)).toMatchObject([{ identical: true }, { identical: true }])
  expect(await call('vault.check', {})).toMatchObject({ ok: true })

  const [{ key }] = await call('suites.prepare', suite)
  await call('suites.add', { path: suiteFolder({}, {}, task({ ...lock, name: 'changed' })) })
  expect(
    (await call('suites.prepare', { ...suite, approved: [key] })).map(({ prepared }) => prepared),
  ).toEqual([false, true])
})

test('a preparation that fails keeps nothing and shows why, and none runs in offline mode', async () => {
  const prepare = {
    command: 'mkdir deps; touch deps/half; echo "no such version" >&2; exit 7',
    inputs: ['.env'],
    outputs: ['deps'],
  }
  const { call } = await runnableVault(repositoryTask({ coding: { prepare } }))
  const approved = (await call('suites.prepare', suite)).map(({ key }) => key)
  await expect(call('suites.prepare', { ...suite, approved })).rejects.toThrow(
    /exited with 7\.\nno such version/,
  )
  expect(await call('suites.prepare', suite)).toMatchObject([{ prepared: false }])
  await call('providers.setOffline', { offline: true })
  await expect(call('suites.prepare', { ...suite, approved })).rejects.toThrow('Nothing was installed')
})
