import { writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as wait } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { LITTLE, littleAgent } from '../support/agent.ts'
import { repositoryTask, run, saying } from '../support/coding.ts'
import { FAKE_USAGE, serve } from '../support/fake-provider.ts'
import { IS_LONG_RUN } from '../support/paths.ts'
import { numberedTasks, runnableVault } from '../support/runs.ts'
import { scratch } from '../support/scratch.ts'

const KEY = 'sk-made-up-3f9a1c77e2'
const MEND = run("sed -i 's/$1 - $2/$1 + $2/' src/sum.sh")
const DONE = { text: 'Mended the sign.' }
const PRICES = { inputPrice: 1000, outputPrice: 1000 }
const CALL_USD = (FAKE_USAGE.input + FAKE_USAGE.output) / 1000

/** A vault whose provider wants a key. `attempt` runs one agent, and reads its trace. */
async function agentVault(files, respond) {
  const vault = await runnableVault(files, { respond, key: KEY })
  const { call, server } = vault
  const connection = {
    name: 'local',
    kind: 'openai-compatible',
    baseUrl: server.url,
    key: KEY,
    allowHoldout: true,
  }
  await call('providers.save', connection)
  await call('providers.setModel', { name: 'local', model: 'small', settings: PRICES })
  async function attempt(agent, plan = {}) {
    await call('agents.save', agent)
    const summary = await vault.run({ models: [], agents: [agent.name], maxRetries: 0, ...plan })
    const traceId = (await call('runs.grid', { run: summary.run })).items[0].cells[0].traces[0]?.traceId
    if (!traceId) return { summary }
    const steps = (await call('traces.steps', { traceId })).items
    return { summary, steps, trace: await call('traces.get', { traceId }) }
  }
  return { ...vault, connection, attempt }
}

const shell = (name, command, more = {}) => ({
  name,
  command,
  version: '1',
  models: ['local/small'],
  ...more,
})

test('an agent mends a holdout through the gateway, with no key, no other listener and no hidden test in reach', async () => {
  let strays = 0
  const other = await serve((_, response) => response.end(String(++strays)))
  const prompt = 'Mend add. $(touch src/ran) `touch src/ran` "; touch src/ran; " {prompt}'
  const look = run('env; ls -R ..; cat ../agent/prompt.txt; false')
  const respond = saying([look, MEND, { text: `Mended. ${KEY}` }])
  const { call, attempt, server } = await agentVault(repositoryTask({ prompt, split: 'holdout' }), respond)
  await call('holdouts.reveal', { suite: 'suite' })
  const { summary, trace, steps } = await attempt(littleAgent({ probe: other.origin }))
  const { traceId } = trace

  expect(trace).toMatchObject({ model: LITTLE, status: 'completed', score: 100, toolCalls: 2 })
  expect(trace).toMatchObject({ inputTokens: 36, outputTokens: 21, output: 'Mended. [key removed]' })
  expect([trace.costUsd, summary.spentUsd]).toEqual([
    expect.closeTo(3 * CALL_USD),
    expect.closeTo(3 * CALL_USD),
  ])
  expect(steps.map(({ role }) => role).join(' ')).toBe('system user assistant tool assistant tool assistant')
  expect([steps[0].text, strays]).toEqual([expect.stringContaining('Probe: refused'), 0])
  expect(steps[1].text.startsWith(`${prompt}\n`)).toBe(true)
  expect(steps[3]).toMatchObject({ tool: 'run', failure: 'Exit code 1' })
  expect(steps[3].text).toMatch(/HOLDFAST_TOKEN=holdfast-.*old\.sh/s)
  expect(steps[3].text).not.toMatch(/new\.sh|solution/)
  expect(JSON.stringify(server.calls.map(({ body }) => body))).not.toContain(KEY)
  expect(server.calls.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`))
  const calls = await call('traces.calls', { traceId })
  expect(calls.map(({ usage }) => usage.step)).toEqual([2, 4, 6])
  expect(JSON.stringify([trace, steps, calls])).not.toContain(KEY)
  expect(await call('traces.patch', { traceId })).not.toContain('src/ran')
  expect((await call('tasks.get', { suite: 'suite', task: 'sum' })).exposures).toContainEqual(
    expect.objectContaining({ kind: 'provider', reason: `Sent to ${LITTLE}` }),
  )
  expect(await call('runs.replay', { traceId })).toMatchObject([{ identical: true }])
  expect(server.calls).toHaveLength(3)
  expect(await call('vault.check', {})).toMatchObject({ ok: true })
})

test('each API passes through, streamed or plain, as the same steps', async () => {
  const { attempt } = await agentVault(repositoryTask(), ({ index }) => (index % 2 === 0 ? MEND : DONE))
  const forms = [
    ['responses', true],
    ['messages', true],
    ['chat', true],
    ['responses', false],
    ['messages', false],
  ]
  for (const [api, stream] of forms.slice(0, IS_LONG_RUN ? undefined : 2)) {
    const { trace, steps } = await attempt(littleAgent({ api, stream, name: `${api}-${stream}` }))
    expect
      .soft(trace, api)
      .toMatchObject({ score: 100, inputTokens: 24, outputTokens: 14, output: DONE.text })
    expect
      .soft(steps.map(({ role, tool }) => tool ?? role).join(' '), api)
      .toBe('system user assistant run assistant')
  }
})

test('the budget ends an attempt, whose patch is still graded', async () => {
  const tasks = Object.entries({
    steps: { steps: 2 },
    tokens: { tokens: 30 },
    money: {},
    time: { seconds: 4 },
  })
  const files = Object.assign(
    {},
    ...tasks.map(([id, budgets]) => repositoryTask({ id, coding: { budgets } })),
  )
  let then = run('true')
  const { attempt, server } = await agentVault(files, (asked) => saying([MEND, then])(asked))
  const endOf = async (task, more = {}) => {
    const before = server.calls.length
    const { trace } = await attempt(littleAgent(more), { tasks: [task] })
    return [trace.status, trace.statusDetail, trace.score, server.calls.length - before]
  }
  if (IS_LONG_RUN) expect(await endOf('steps')).toEqual(['failed', 'It used its 2 steps', 100, 2])
  expect(await endOf('tokens')).toEqual(['failed', 'It used its 30 tokens', 100, 2])
  expect(await endOf('money', { attemptCapUsd: 0.05 })).toEqual([
    'failed',
    expect.stringContaining('spent its $0.05'),
    100,
    3,
  ])
  then = run('sleep 600')
  expect((await endOf('time')).slice(0, 2)).toEqual(['timeout', 'It used its 4 s'])
})

test("an outage, a rejected call or an agent that can't start is an error, and a bad key pauses", async () => {
  let answer = {}
  const { call, attempt, connection, server } = await agentVault(repositoryTask(), ({ body }) =>
    body.messages.length > 2 ? answer : MEND,
  )
  const errorOf = async (agent) => {
    const { trace } = await attempt(agent)
    expect(trace).toMatchObject({ status: 'error', score: null })
    expect(JSON.stringify(trace)).not.toContain(KEY)
    return `${trace.statusDetail} ${trace.metadata.agentOutput}`
  }
  answer = { raw: { status: 503, body: { error: 'Down.' } } }
  expect(await errorOf(littleAgent())).toContain('HTTP 503')
  answer = { raw: { status: 400, body: { error: `Too long for ${KEY}` } } }
  expect(await errorOf(littleAgent())).toMatch(/HTTP 400.*"error":"Too long for \[key removed\]"/)
  answer = { raw: { status: 400, body: { error: { code: 'context_length_exceeded' } } } }
  expect((await attempt(littleAgent())).trace).toMatchObject({
    status: 'failed',
    endedBy: 'context-limit',
    passed: true,
  })
  expect(await errorOf(shell('broken', 'echo no licence; exit 3'))).toMatch(/code 3. It printed: no licence/)

  const before = server.calls.length
  const command = `HOLDFAST_MODEL=other ${littleAgent().command}`
  expect(await errorOf(littleAgent({ command }))).toContain('Only the model small is approved, not "other"')
  expect(server.calls).toHaveLength(before)
  await expect(call('agents.save', shell('absent', 'no-such-agent'))).rejects.toThrow('Install no-such-agent')

  await call('providers.save', { ...connection, key: 'sk-another-made-up-key' })
  expect((await attempt(littleAgent())).summary).toMatchObject({ state: 'paused', traces: 0 })
})

test('an agent that gives up while a fault is retried is an error, and not a failure', async () => {
  const down = { raw: { status: 503, body: { error: 'Down.' } } }
  const flag = join(scratch(), 'retried')
  const { attempt } = await agentVault(repositoryTask(), async ({ index }) => {
    if (index === 0) return down
    writeFileSync(flag, '')
    await wait(1000)
    return DONE
  })
  const { command, reads } = littleAgent()
  const impatient = `${command} <&0 & until [ -e '${flag}' ]; do sleep 0.02; done; kill $!; exit 1`
  const { trace } = await attempt(littleAgent({ command: impatient, reads: [...reads, dirname(flag)] }), {
    maxRetries: 1,
  })
  expect(trace).toMatchObject({
    status: 'error',
    score: null,
    statusDetail: expect.stringContaining('HTTP 503'),
  })
})

test('a run keeps its cap, its permissions and its pause with an agent, and counts what a cut attempt spent', async () => {
  let onCall = async () => {}
  const respond = async (asked) => onCall().then(() => saying([MEND, DONE])(asked))
  const { call, attempt, connection, server } = await agentVault(
    repositoryTask({ split: 'holdout' }),
    respond,
  )
  await call('providers.save', { ...connection, allowHoldout: false })
  await expect(attempt(littleAgent())).rejects.toThrow('not allowed to see holdouts')
  await call('providers.save', connection)
  const plan = { suite: 'suite', models: [], agents: ['little'], seeds: [1, 2], concurrency: 1 }
  const { run: id } = await call('runs.create', plan)
  // Room for a first call's worst case, and not for that of a second.
  const neededPast = async (capUsd) =>
    Number(/could cost \$([\d.]+)/.exec((await call('runs.execute', { run: id, capUsd })).reasons[0])[1])
  const worstUsd = await neededPast((await neededPast(1e-6)) + 0.01)
  const capped = await call('runs.execute', { run: id, capUsd: worstUsd + CALL_USD / 2 })
  expect(capped).toMatchObject({ state: 'paused', traces: 0, spentUsd: expect.closeTo(CALL_USD) })

  onCall = () => call('runs.stop', { run: id, how: 'pause' })
  expect(await call('runs.execute', { run: id, capUsd: 1000 })).toMatchObject({ state: 'paused', passed: 1 })
  onCall = async () => {}
  await call('agents.remove', { name: 'little' })
  await expect(call('runs.execute', { run: id })).rejects.toThrow('not approved')
  await call('agents.save', littleAgent())
  expect(await call('runs.execute', { run: id })).toMatchObject({
    state: 'finished',
    passed: 2,
    spentUsd: expect.closeTo(5 * CALL_USD),
  })
  expect(server.calls).toHaveLength(5)
})

test('another version or set-up is another entry, and only missing cells are run', async () => {
  const files = { ...repositoryTask(), ...numberedTasks(1) }
  const { call, run: start } = await agentVault(files, saying([DONE]))
  const file = join(scratch(), 'version')
  writeFileSync(file, '1.0.0')
  const agent = littleAgent({ versionCommand: `cat '${file}'`, reads: [...littleAgent().reads, file] })
  await call('agents.save', agent)
  expect(await start({ agents: ['little'] })).toMatchObject({ traces: 3, models: ['local/small', LITTLE] })
  const { models } = await call('suites.leaderboard', { suite: 'suite' })
  expect(models.map(({ model }) => model).sort()).toEqual([LITTLE, 'local/small'])

  const missing = { suite: 'suite', models: ['local/small', LITTLE], missing: true }
  await expect(call('runs.estimate', missing)).rejects.toThrow('Nothing is missing')
  const estimate = await call('runs.estimate', { ...missing, seeds: [1, 2] })
  expect(estimate.models.map(({ calls }) => calls)).toEqual([16, 15])
  expect(await start({ models: missing.models, missing: true, seeds: [1, 2] })).toMatchObject({ traces: 3 })

  expect(await call('agents.save', { ...agent, command: `${agent.command} ''` })).toMatchObject({
    edition: 2,
  })
  expect(await call('agents.save', agent)).toMatchObject({ edition: 1 })
  writeFileSync(file, '1.1.0')
  await expect(start({ models: [LITTLE] })).rejects.toThrow('version 1.1.0 is installed')
  expect(await call('agents.check', { name: 'little' })).toMatchObject({ version: '1.1.0' })
  await expect(start({ models: [LITTLE] })).rejects.toThrow('is now little@1.1.0')
})

test.runIf(IS_LONG_RUN)(
  'a reply that is still streaming at the time budget is cut, and its usage is unknown',
  async () => {
    const { call, attempt, connection } = await agentVault(
      repositoryTask({ coding: { budgets: { seconds: 3 } } }),
      () => ({}),
    )
    const endless = await serve((_, response) => {
      const writing = setInterval(
        () => response.write('data: {"choices":[{"delta":{"content":"so "}}]}\n\n'),
        50,
      )
      response.on('close', () => clearInterval(writing))
    })
    await call('providers.save', { ...connection, baseUrl: endless.origin })
    await call('providers.setModel', { name: 'local', model: 'small', settings: { ...PRICES, stream: true } })
    const { summary } = await attempt(littleAgent({ stream: true }), { models: ['local/small'] })
    expect(summary).toMatchObject({ traces: 2, errors: 0, unpricedCalls: 2 })
    const { items } = await call('traces.list', { suite: 'suite' })
    expect(items).toMatchObject(
      Array(2).fill({ status: 'timeout', passed: false, costUsd: null, inputTokens: null }),
    )
    expect(await call('runs.replay', { suite: 'suite' })).toMatchObject(Array(2).fill({ identical: true }))
  },
)
