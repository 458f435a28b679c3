import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listProviderKinds } from '#core/sources/providers/wire/registry.ts'
import { commandLine } from '#test/command.ts'
import { numberedTasks, runnableVault } from '#test/runs.ts'
import { filesHolding, scratch } from '#test/scratch.ts'
import { ANSWERS, GIVE_UP } from '#test/suites.ts'

const suite = { suite: 'suite' }

test('a trace keeps what was sent, what came back, its cost and its scorer', async () => {
  const pins = { seed: 777, temperature: 0, tokenBudget: 300 }
  const files = {
    'tasks/a/task.yaml': { ...GIVE_UP, pins, files: ['in.txt', 'shot.png'] },
    'tasks/a/in.txt': 'given',
    'tasks/a/shot.png': Buffer.from('89504e470d0a1a0a', 'hex'),
    'tasks/a/solution.txt': 'never sent',
  }
  const { call, run, server, traces } = await runnableVault(files, {
    respond: ({ index }) => (index === 0 ? { fault: 'throttle' } : { text: ANSWERS.right }),
  })
  await call('providers.setModel', {
    name: 'local',
    model: 'small',
    settings: { inputPrice: 1e6, cachedPrice: 5e5, outputPrice: 2e6, stream: true },
  })
  expect(await run()).toMatchObject({ state: 'finished', traces: 1, retries: 1, spentUsd: 24 })
  expect(server.calls[1].prompt).toContain(`${GIVE_UP.prompt}\n\n<file name="in.txt">\ngiven`)
  expect(JSON.stringify(server.calls[1].body)).not.toMatch(/never sent|canary|escalate/)
  const [{ traceId }] = await traces()
  expect(await call('traces.get', { traceId })).toMatchObject({
    ...{
      model: 'local/small',
      modelVersion: 'small-0001',
      runSeed: 777,
      inputTokens: 12,
      outputTokens: 7,
      costUsd: 24,
      images: 1,
    },
    ...{
      status: 'completed',
      score: null,
      scoreRange: [expect.closeTo(700 / 9), 100],
      scoredWith: { taskVersion: 1 },
    },
  })
  expect(await call('traces.calls', { traceId })).toMatchObject([
    {
      settings: { seed: 777, temperature: 0 },
      exchanges: [
        { status: 429, retryDelayMs: expect.any(Number) },
        { status: 200, fault: null, request: JSON.stringify(server.calls[1].body) },
      ],
    },
  ])
  expect(await call('runs.retries', { run: 1 })).toMatchObject([
    { task: 'a', attempt: 1, cause: expect.stringContaining('429') },
  ])
  expect(await call('holdouts.exposures', suite)).toContainEqual(
    expect.objectContaining({ kind: 'provider', reason: 'Sent to local/small' }),
  )
})

test('fourteen models, with a third of the requests dropped, throttled or cut short, lose nothing and are charged nothing', async () => {
  const { call, run, addProvider, traces } = await runnableVault(numberedTasks(6))
  const faults = ['disconnect', 'throttle', 'cut-short', 'reset', 'truncated']
  const flying = new Set()
  let [requests, mostModels] = [0, 0]
  // Every other first attempt fails, which is a third of all requests.
  const tried = new Set()
  const respond = async ({ prompt, headers, path, body }) => {
    const model = `${headers.host} ${body.model ?? path}`
    const fault =
      !tried.has(model + prompt) && tried.add(model + prompt).size % 2 === 0
        ? faults[requests % 5]
        : undefined
    requests += 1
    mostModels = Math.max(mostModels, flying.add(model).size)
    await new Promise((done) => setTimeout(done, tried.size <= 14 ? 1000 : 0))
    flying.delete(model)
    return { fault }
  }
  const kinds = listProviderKinds().map(({ name }) => name)
  for (const kind of kinds) await addProvider(kind, { respond }, { kind })
  const models = Array.from({ length: 14 }, (_, index) => `${kinds[index % 6]}/m${index}`)
  expect(await run({ models })).toMatchObject({
    state: 'finished',
    traces: 84,
    passed: 84,
    errors: 0,
    retries: 42,
  })
  expect([
    requests,
    mostModels,
    new Set((await traces()).map(({ task, model }) => task + model)).size,
  ]).toEqual([126, 14, 84])
  expect((await call('suites.leaderboard', suite)).models.map(({ score }) => score)).toEqual(
    Array(14).fill(100),
  )
  expect((await call('runs.replay', suite)).filter(({ identical }) => identical !== true)).toEqual([])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('a refusal, a cut-off and a wrong answer are results, a 4xx is an error, and errors can be rerun alone', async () => {
  const answers = [
    { finish: 'refusal', text: 'No' },
    { finish: 'length', text: 'o' },
    { text: 'wrong' },
    { fault: 'bad-request' },
  ]
  const { call, run, server, traces } = await runnableVault(numberedTasks(4), {
    respond: ({ index }) => answers[index] ?? {},
  })
  await run({ concurrency: 1 })
  expect((await traces()).map(({ status, score }) => [status, score])).toEqual([
    ['failed', 0],
    ['completed', 0],
    ['completed', 0],
    ['error', null],
  ])
  expect(await call('runs.execute', await call('runs.rerunErrors', { run: 1 }))).toMatchObject({
    traces: 1,
    passed: 1,
    rerunOf: 1,
  })
  expect(server.calls.map(({ prompt }) => prompt.at(-1)).join('')).toBe('01233')
  await expect(call('runs.rerunErrors', { run: 1 })).rejects.toThrow('already')
  expect((await call('suites.leaderboard', suite)).models).toMatchObject([
    { score: 25, errors: 0, failed: 1, timeouts: 0 },
  ])
})

test('a holdout goes to no model or judge that is not allowed it, and offline blocks everything', async () => {
  const { call, run, server, addProvider } = await runnableVault({
    'tasks/a/task.yaml': GIVE_UP,
    ...numberedTasks(1, { split: 'public' }),
  })
  const hosted = await addProvider('hosted', {}, { allowHoldout: false })
  await expect(run({ models: ['local/small', 'hosted/big'] })).rejects.toThrow(
    'hosted is not allowed to see holdouts',
  )
  await expect(run({ judge: 'hosted/big' })).rejects.toThrow('hosted is not allowed to see holdouts')
  await call('providers.setOffline', { offline: true })
  await expect(run()).rejects.toThrow('offline')
  await expect(call('providers.test', { name: 'local' })).rejects.toThrow('offline')
  expect([server.connections(), hosted.connections(), await call('holdouts.exposures', suite)]).toEqual([
    0,
    0,
    [],
  ])
  await call('providers.setOffline', { offline: false })
  expect(await run({ models: ['hosted/big'], split: 'public' })).toMatchObject({ traces: 1 })
})

test('a permission withdrawn during a run stops the next call', async () => {
  const respond = async () => {
    await vault.call('providers.save', {
      name: 'local',
      kind: 'openai-compatible',
      baseUrl: vault.server.url,
    })
    return {}
  }
  const vault = await runnableVault(numberedTasks(5), { respond })
  expect(await vault.run({ concurrency: 1 })).toMatchObject({
    state: 'paused',
    traces: 1,
    reasons: [expect.stringContaining('not allowed')],
  })
  await expect(vault.call('runs.execute', { run: 1 })).rejects.toMatchObject({ code: 'blocked' })
  expect(vault.server.calls).toHaveLength(1)
})

test('a bad key pauses its provider, says what to do, lets the others finish, and appears nowhere', async () => {
  const { call, folder, addProvider, traces } = await runnableVault(numberedTasks(8, { split: 'public' }))
  const [wrong, right] = ['sk-wrong-0123456789', 'sk-right-0123456789']
  const hosted = await addProvider(
    'hosted',
    { key: right, respond: () => ({ text: `ok ${right}` }) },
    { key: wrong },
  )
  const cli = commandLine(folder)
  const paused = await cli.run([
    'run',
    '--suite',
    'suite',
    '--model',
    'local/small',
    '--model',
    'hosted/big',
    '--json',
  ])
  expect([paused.code, JSON.parse(paused.stdout)]).toMatchObject([
    1,
    { state: 'paused', traces: 8, errors: 0 },
  ])
  expect(paused.stderr).toMatch(/16 calls\. The cost is unknown.*hosted is paused\..*key.*--resume/s)

  await cli.json(
    'provider',
    'add',
    'hosted',
    '--kind',
    'openai-compatible',
    '--base-url',
    hosted.url,
    '--key-env',
    'HOSTED_KEY',
  )
  expect((await cli.run(['run', '--suite', 'suite', '--resume'])).stderr).toContain(
    'HOSTED_KEY, which is not set',
  )
  expect((await cli.run(['run', '--suite', 'suite', '--resume'], { HOSTED_KEY: right })).code).toBe(0)
  const { traceId } = (await traces()).at(-1)
  const out = scratch()
  await call('suites.publish', { ...suite, out: join(out, 'site') })
  const seen = JSON.stringify([
    paused,
    await cli.json('show', traceId),
    await call('providers.list', {}),
    await call('runs.list', suite),
  ])
  expect([
    (await traces()).length,
    seen.match(/sk-(wrong|right)/),
    filesHolding(out, [wrong, right]),
  ]).toEqual([16, null, []])
})

test('a stored key never comes back out, and does not follow its provider to another address', async () => {
  const { call, server } = await runnableVault(numberedTasks(1), { key: 'sk-secret-0123456789' })
  const save = (more) =>
    call('providers.save', { name: 'local', kind: 'openai-compatible', baseUrl: server.url, ...more })
  expect(JSON.stringify(await save({ key: 'sk-secret-0123456789' }))).not.toContain('sk-secret')
  expect((await save({})).hasStoredKey).toBe(true)
  expect(await call('providers.test', { name: 'local' })).toEqual({ models: ['fake-large', 'fake-small'] })
  expect((await save({ baseUrl: `${server.url}/other` })).hasStoredKey).toBe(false)
  await expect(save({ keyEnv: 'sk-secret-0123456789' })).rejects.toThrow('not the key')
})

test('a run pauses before its cap, and a higher cap resumes it', async () => {
  const { call, run } = await runnableVault(numberedTasks(10, { pins: { tokenBudget: 7 } }))
  await expect(run({ capUsd: 30 })).rejects.toThrow('needs the prices')
  await call('providers.setModel', {
    name: 'local',
    model: 'small',
    settings: { inputPrice: 0, outputPrice: 1e6 },
  })
  expect(await call('runs.estimate', { ...suite, models: ['local/small'], seeds: [1, 2] })).toMatchObject({
    calls: 20,
    costUsd: 140,
  })
  expect(await run({ capUsd: 30 })).toMatchObject({
    state: 'paused',
    traces: 4,
    spentUsd: 28,
    reasons: [expect.stringContaining('cap')],
  })
  expect(await call('runs.execute', { run: 1, capUsd: 100 })).toMatchObject({
    state: 'finished',
    traces: 10,
    spentUsd: 70,
  })
})

test("a model's own limit holds under a higher concurrency", async () => {
  let [flying, most] = [0, 0]
  const respond = async () => {
    most = Math.max(most, ++flying)
    await new Promise((done) => setTimeout(done, 30))
    flying -= 1
    return {}
  }
  const { call, run } = await runnableVault(numberedTasks(12), { respond })
  await call('providers.setModel', { name: 'local', model: 'small', settings: { concurrency: 2 } })
  await run({ concurrency: 16 })
  expect(most).toBe(2)
})

test('a pause keeps the calls in flight, and a cancel drops them for good', async () => {
  const respond = async ({ index }) => {
    if (index === 2 || index === 5)
      await vault.call('runs.stop', { run: 1, how: index === 2 ? 'pause' : 'cancel' })
    return index === 5 ? { fault: 'hang' } : {}
  }
  const vault = await runnableVault(numberedTasks(10), { respond })
  expect(await vault.run({ concurrency: 1 })).toMatchObject({ state: 'paused', traces: 3 })
  expect(await vault.call('runs.execute', { run: 1 })).toMatchObject({
    state: 'cancelled',
    traces: 5,
    errors: 0,
  })
  await expect(vault.call('runs.execute', { run: 1 })).rejects.toThrow("can't be resumed")
})

test('a run killed twice resumes at once, with no trace lost or doubled and few calls repeated', async () => {
  let running = null
  const respond = ({ index }) => {
    if (index === 40 || index === 130) running.stop('SIGKILL')
    return {}
  }
  const { folder, server, call, traces } = await runnableVault(numberedTasks(100), { respond })
  const cli = commandLine(folder)
  const command = [
    'run',
    '--suite',
    'suite',
    '--model',
    'local/small',
    '--seeds',
    '1,2',
    '--concurrency',
    '8',
  ]
  for (const args of [command, [...command, '--resume']]) {
    running = cli.start(args)
    await running.ended
    expect(await call('runs.list', suite)).toMatchObject([{ state: 'interrupted' }])
  }
  expect(await cli.json('run', '--suite', 'suite', '--resume')).toMatchObject({
    state: 'finished',
    traces: 200,
  })
  expect(new Set((await traces()).map(({ task, runSeed }) => `${task} ${runSeed}`)).size).toBe(200)
  expect(server.calls.length).toBeLessThanOrEqual(200 + 2 * 8)
  expect(
    (await call('holdouts.exposures', suite)).reduce((sum, { count }) => sum + count, 0),
  ).toBeGreaterThanOrEqual(server.calls.length)
  expect((await call('vault.check', {})).problems).toEqual([])
})

test.each([
  ['idle', 'finished'],
  ['user', 'paused'],
])('a lock for the reason "%s" leaves a run %s', async (reason, state) => {
  const respond = async ({ index }) => {
    if (index === 1) await vault.call('vault.lock', { reason })
    return {}
  }
  const vault = await runnableVault(numberedTasks(4), { respond })
  expect(await vault.run({ concurrency: 1 })).toMatchObject({ state })
  await expect(vault.call('runs.list', suite)).rejects.toMatchObject({ code: 'locked' })
})

test('a provider that stays down pauses a long run, in place of filling it with errors', async () => {
  const { run } = await runnableVault(numberedTasks(200), { respond: () => ({ fault: 'throttle' }) })
  const { state, errors, reasons } = await run({ maxRetries: 1, concurrency: 5 })
  expect([state, reasons[0]]).toEqual(['paused', expect.stringContaining('25 calls in a row')])
  expect(errors).toBeLessThan(30)
})
