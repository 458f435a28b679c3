import { expect, test } from 'vitest'
import { commandLine } from '#test/command.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { suiteFolder } from '#test/suites.ts'

const suite = { suite: 'suite' }
const JUDGED = { checks: [{ type: 'judge', rubric: 'Good' }] }
const throttled = (seconds) => ({
  raw: { status: 429, headers: { 'retry-after': String(seconds) }, body: { error: { message: 'Later' } } },
})
const withdraw = ({ call }, name, { url }) =>
  call('providers.save', { name, kind: 'openai-compatible', baseUrl: url })

test('a pause does not wait for a retry, and the resume makes the call', async () => {
  const vault = await runnableVault(numberedTasks(1), {
    respond: ({ index }) => (index === 0 ? throttled(500) : {}),
  })
  const running = vault.run()
  await expect.poll(() => vault.call('runs.retries', { run: 1 }), { timeout: 10_000 }).toHaveLength(1)
  await vault.call('runs.stop', { run: 1, how: 'pause' })
  expect(await running).toMatchObject({ state: 'paused', traces: 0 })
  expect(await vault.call('runs.execute', { run: 1 })).toMatchObject({ state: 'finished', passed: 1 })
})

test('a holdout is not sent again in a retry once the permission is withdrawn', async () => {
  const respond = async () => {
    await withdraw(vault, 'local', vault.server)
    return throttled(2)
  }
  const vault = await runnableVault(numberedTasks(1), { respond })
  expect(await vault.run({ maxRetries: 1 })).toMatchObject({
    state: 'paused',
    traces: 0,
    reasons: [expect.stringContaining('not allowed')],
  })
  expect(vault.server.calls).toHaveLength(1)
})

test('a judge is not asked again once the permission is withdrawn', async () => {
  const vault = await runnableVault(numberedTasks(1, JUDGED))
  const respond = async () => {
    await withdraw(vault, 'judge', judge)
    return { text: 'unreadable', delayMs: 1000 }
  }
  const judge = await vault.addProvider('judge', { respond })
  expect(await vault.run({ judge: 'judge/big' })).toMatchObject({ state: 'paused', done: 1, total: 2 })
  expect(judge.calls).toHaveLength(1)
})

test("a run says what its errors and its judge's were, without quoting the server", async () => {
  const { folder } = await runnableVault(numberedTasks(2, JUDGED), {
    respond: ({ model, prompt }) =>
      model === 'small' ? {} : { raw: { status: 404, body: { error: { message: prompt } } } },
  })
  const args = 'run --suite suite --model local/small local/typo --judge local/missing'
  const { code, stderr } = await commandLine(folder).run(args.split(' '))
  expect(code).toBe(0)
  expect(stderr).toContain('Errors from local/typo, HTTP 404: 2.')
  expect(stderr).toContain('Checks left pending by the judge local/missing, HTTP 404: 2.')
  expect(stderr).toContain('--rerun-errors')
  expect(stderr).not.toContain('Question')
})

test('the errors that a cancelled rerun never reached can still be rerun', async () => {
  const { call, run, folder } = await runnableVault(numberedTasks(3), {
    respond: ({ index }) => (index < 2 ? { fault: 'bad-request' } : {}),
  })
  await run()
  await call('runs.stop', { ...(await call('runs.rerunErrors', { run: 1 })), how: 'cancel' })
  expect(await commandLine(folder).json('run', '--suite', 'suite', '--rerun-errors')).toMatchObject({
    traces: 2,
    passed: 2,
  })
})

test("a command stops only its own suite's run, and resumes one that is not running", async () => {
  const { call, run, folder, server } = await runnableVault(numberedTasks(1), {
    respond: ({ model }) => (model === 'slow' ? { fault: 'hang' } : {}),
  })
  await call('suites.add', { path: suiteFolder({}, { id: 'other' }, numberedTasks(1)) })
  await call('runs.create', { ...suite, models: ['local/small'] })
  const running = run({ models: ['local/slow'] })
  await expect.poll(() => server.calls.length, { timeout: 10_000 }).toBe(1)
  const cli = commandLine(folder)
  expect((await cli.run(['runs', '--suite', 'other', '--cancel', '1'])).code).toBe(2)
  expect(await cli.run(['run', '--suite', 'suite', '--resume', '--retries', '0'])).toMatchObject({
    stdout: expect.stringContaining('Run 1 is finished'),
    stderr: expect.stringContaining('Ignored: --retries'),
  })
  await cli.run(['runs', '--suite', 'suite', '--cancel', '2'])
  expect((await running).state).toBe('cancelled')
})
