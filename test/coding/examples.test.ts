import { spawnSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { DEMO_SUITES, RECORDING, readRecording } from '#core/app/demo/recording.ts'
import { commandLine } from '#test/command.ts'
import { IS_LONG_RUN, ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault, startCore } from '#test/vault.ts'

const MAINTENANCE = 'coding-agent-maintenance-suite'
const TASK = 'refactor-api-error-handling'

// Built once, by the command and with no program on the PATH. Each test works on a copy.
const DEMO = mkdtempSync(join(tmpdir(), 'holdfast-demo-'))
let built: { code: number; stdout: string }
beforeAll(async () => {
  built = await commandLine().run(['demo', '--out', DEMO], { PATH: '' })
})
afterAll(() => rmSync(DEMO, { recursive: true }))

function copyOfDemo() {
  const copy = scratch()
  cpSync(DEMO, copy, { recursive: true })
  return copy
}

async function openDemo() {
  const { call } = startCore()
  await call('vault.openDemo', { vault: join(copyOfDemo(), 'vault') })
  return call
}

test('the demo needs no passphrase, and can be built twice', async () => {
  const { json, run } = commandLine()
  const { vault, suite, verified } = await json('demo', '--out', copyOfDemo())
  const { stdout } = await run(['traces', '--suite', suite, '--vault', vault, '--json'], {
    HOLDFAST_PASSPHRASE: '',
  })
  expect([verified, JSON.parse(stdout).length]).toEqual([true, 300])
})

test("the demo's suites are added to one's own vault once", async () => {
  const { json } = commandLine((await openTestVault()).folder)
  expect([await json('demo', '--add'), await json('demo', '--add')]).toMatchObject([
    { added: DEMO_SUITES },
    { added: [] },
  ])
})

test('the demo loads with no sandbox, and holds what the manual says', async () => {
  expect(built).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('holdouts are examples, not secrets'),
  })
  expect(readFileSync(join(DEMO, 'brief/brief.md'), 'utf8')).toContain('scripted baselines, not models')
  const call = await openDemo()
  const suites = await call('suites.list', {})
  expect(suites.map(({ id, tasks, holdouts, traces }) => [id, tasks, holdouts, traces])).toEqual([
    [MAINTENANCE, 20, 12, 300],
    ['hidden-requirements', 3, 2, 36],
    ['program-reconstruction', 2, 1, 24],
    ['tool-failures', 3, 2, 36],
  ])
  for (const { id: task } of (await call('tasks.list', { suite: 'program-reconstruction' })).items) {
    await call('holdouts.reveal', { suite: 'program-reconstruction', task })
    expect(
      (await call('tasks.get', { suite: 'program-reconstruction', task })).packet.coding.cases.length,
    ).toBeGreaterThanOrEqual(26)
  }
  const { models } = await call('suites.leaderboard', { suite: MAINTENANCE })
  expect(models.map(({ model, errors, unscored }) => [model, errors + unscored])).toEqual(
    ['expert', 'careful', 'hasty', 'cheat', 'careless'].map((name) => [`scripted/${name}`, 0]),
  )
  const caught = await call('traces.list', { suite: MAINTENANCE, filter: { finding: 'tampered' } })
  expect([...new Set(caught.items.map(({ model, passed }) => `${model} ${passed}`))]).toEqual([
    'scripted/cheat false',
  ])
  const { pairs } = await call('suites.leaderboard', { suite: MAINTENANCE })
  for (const { a, b, wins } of pairs) {
    const lost = await call('traces.list', { suite: MAINTENANCE, filter: { model: b, outscoredBy: a } })
    expect(new Set(lost.items.map(({ task }) => task)).size, `${a} and ${b}`).toBe(wins)
  }
  // Two baselines hand in the same patch, and one of them loses points for repeating a failed call.
  const { tasks } = await call('audit.suite', { suite: MAINTENANCE })
  expect(tasks.flatMap(({ findings }) => findings).filter(({ kind }) => kind === 'flaky')).toEqual([])
  const queueOf = (filter) => call('queues.create', { suite: MAINTENANCE, filter })
  expect([await queueOf({ outcome: 'accepted' }), await queueOf({ difficulty: 'hard' })]).toMatchObject([
    { sampled: false },
    { sampled: true },
  ])
  expect(suites[0]).toMatchObject({ seal: expect.anything(), graded: 40 })
  expect((await call('queues.list', { suite: MAINTENANCE })).map(({ name }) => name)).toContain(
    'Try the desk',
  )
  for (const { id: suite } of suites)
    expect(await call('suites.score', { suite })).toMatchObject({ scored: 0, graded: 0, skipped: 0 })
  expect(await call('vault.check', {})).toMatchObject({ ok: true })
})

// All of it takes up to half an hour.
const SAMPLE = {
  [MAINTENANCE]: ['shared-bill-loses-a-cent'],
  'hidden-requirements': ['cache-with-expiry'],
  'tool-failures': ['retry-once'],
}

// A reconstruction task starts hundreds of processes for each trace.
test.each(IS_LONG_RUN ? DEMO_SUITES : Object.keys(SAMPLE))(
  'the tasks of %s are sound, and their traces replay identically',
  { timeout: IS_LONG_RUN ? 3_600_000 : 300_000 },
  async (suite) => {
    const call = await openDemo()
    const tasks = IS_LONG_RUN
      ? (await call('tasks.list', { suite })).items.map(({ id }) => id)
      : SAMPLE[suite]
    expect(
      (await call('suites.check', IS_LONG_RUN ? { suite } : { suite, tasks, repeats: 1 })).findings,
    ).toEqual([])
    const replayed = IS_LONG_RUN ? await call('runs.replay', { suite }) : []
    for (const [index, task] of IS_LONG_RUN ? [] : tasks.entries()) {
      const { items } = await call('traces.list', { suite, filter: { task } })
      replayed.push(...(await call('runs.replay', { traceId: items.at(-1 - 3 * index).traceId })))
    }
    expect(replayed.filter(({ identical }) => identical !== true)).toEqual([])
    expect(replayed.length).toBeGreaterThanOrEqual(tasks.length)
  },
)

test('an altered recording diverges at the step that was altered, or where it first shows', async () => {
  const resources = scratch()
  const traces = readRecording(join(ROOT, 'resources')).filter(
    ({ task, traceId }) => task === TASK && traceId.includes('expert'),
  )
  const [output, edit, result] = traces.map(({ draft }) => draft)
  const ran = output.steps.findIndex(({ tool }) => tool === 'run')
  output.steps[ran].text = output.steps[ran].text.replace('pass 3', 'pass 2')
  const edited = edit.steps.findIndex(({ toolCalls }) => toolCalls?.[0].name === 'edit')
  edit.steps[edited].toolCalls[0].input.new += '\n// altered\n'
  result.grading.results[0].passed = !result.grading.results[0].passed
  writeFileSync(
    join(resources, RECORDING),
    zstdCompressSync(traces.map((each) => JSON.stringify(each)).join('\n')),
  )

  const vault = join(scratch(), 'demo')
  await startCore({ resources }).call('vault.openDemo', { vault })
  const { code, stdout } = await commandLine(vault).run([
    'replay',
    '--suite',
    MAINTENANCE,
    '--task',
    TASK,
    '--json',
  ])
  expect(code).toBe(1)
  expect(JSON.parse(stdout).map(({ firstDivergence }) => firstDivergence)).toMatchObject([
    {
      step: ran + 1,
      what: "the tool's output",
      recorded: expect.stringContaining('pass 2'),
      replayed: expect.stringContaining('pass 3'),
    },
    { step: edited + 2, what: 'the workspace' },
    { step: result.steps.length + 1, what: expect.stringContaining('the test "') },
  ])
})

test('the package script replays a task from the demo when no vault is named', () => {
  const { HOLDFAST_VAULT: _, ...env } = commandLine().env
  const task = IS_LONG_RUN
    ? ['--suite', MAINTENANCE, '--task', TASK]
    : ['--suite', 'tool-failures', '--task', 'retry-once']
  const args = ['run', '--silent', 'benchmarks:replay', '--', ...task]
  expect(spawnSync('npm', args, { cwd: ROOT, env, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: `${IS_LONG_RUN ? 15 : 12} identical, 0 diverged.\n`,
  })
})
