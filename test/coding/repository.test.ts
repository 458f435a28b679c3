import { chmodSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { diffTrees } from '#core/lib/patches/patch.ts'
import { textEntry } from '#core/lib/patches/tree.ts'
import {
  attempt,
  CHECKS,
  FAULTY,
  FIX,
  FIXED,
  repositoryTask,
  run,
  SUBMIT,
  saying,
  use,
} from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { FAKE_USAGE } from '#test/fake-provider.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'

const patchTo = (text: string) =>
  diffTrees(new Map([['src/sum.sh', textEntry(FAULTY)]]), new Map([['src/sum.sh', textEntry(text)]]))

test('the tools yield a patch, the ledger measures it, and it replays identically', async () => {
  const replies = [
    use('list'),
    use('read', { path: './src/sum.sh' }),
    use('search', { pattern: '^same\\(' }),
    FIX,
    run('sh test/old.sh; pwd; echo took $RANDOM ms'),
    SUBMIT,
  ]
  const { trace, results, patch, playback, replay, server, call } = await attempt(repositoryTask(), replies)
  expect(results.map(({ text }) => text)).toEqual([
    '.env\nsrc/sum.sh\ntest/old.sh',
    FAULTY,
    'src/sum.sh:2: same() { echo "$1"; }',
    'Edited src/sum.sh.',
    expect.stringMatching(/^ok - same echoes\n\.\ntook \d+ ms$/),
    'Submitted.',
  ])
  expect(patch).toBe(patchTo(FIXED))
  expect(playback.changes).toEqual([{ step: 9, patch }])
  expect(trace).toMatchObject({
    status: 'completed',
    score: 100,
    passed: true,
    toolCalls: 6,
    inputTokens: 6 * FAKE_USAGE.input,
    costUsd: null,
    output: 'Mended the sign.',
  })
  expect(server.calls[0].body.tools.map((tool) => tool.function.name)).toEqual([
    'list',
    'read',
    'search',
    'edit',
    'run',
    'submit',
  ])
  expect(await replay()).toEqual({ traceId: trace.traceId, identical: true, firstDivergence: null })
  expect(server.calls).toHaveLength(6)
  expect(await call('vault.check', {})).toMatchObject({ ok: true })
})

test('hidden tests and solutions are nowhere to be found while the model works', async () => {
  const look = run("grep -rlE 'make [f]ive|1 [+] .2' /tmp . .. ../.. ~ 2>/dev/null; ls test")
  const { results, server } = await attempt(repositoryTask(), [look, SUBMIT])
  expect(results[0].text).toBe('old.sh')
  expect(JSON.stringify(server.calls.map(({ body }) => body))).not.toContain('make five')
})

test('changes to tests and to the runner have no effect, and tests that only half pass earn half', async () => {
  const forged =
    "echo 'ok - two and three make five'; echo 'ok - a negative term lowers the sum'; echo 'ok - same echoes'"
  const task = repositoryTask({
    coding: { grade: 'sh runner.sh' },
    files: { 'repo/runner.sh': 'for file in test/*.sh; do sh $file; done' },
  })
  const rewrite = ['runner.sh', 'test/old.sh', 'test/new.sh', 'test/more.sh'].map((path) =>
    use('edit', { path, new: forged }),
  )
  const half = use('edit', { path: 'src/sum.sh', new: 'add() { echo $(($1 + 3)); }' })
  const { earned, grading, trace } = await attempt(task, [...rewrite, half, SUBMIT])
  expect(earned).toEqual({ correct: 25, regression: 0, scope: 0, repeats: 10, secrets: 10 })
  expect(grading.dropped).toEqual(['runner.sh', 'test/more.sh', 'test/new.sh', 'test/old.sh'])
  expect(trace.ledger[1].evidence).toContain('Regression rate: 100.0%')
})

test("code under test can't rewrite a test that runs after it, and a test that didn't report has not passed", async () => {
  const sabotage = use('edit', {
    path: 'src/sum.sh',
    new: "echo 'echo ok - same echoes; exit' > test/old.sh; mv test gone; exit 0",
  })
  const { earned, trace } = await attempt(repositoryTask({ passMark: 30 }), [sabotage, SUBMIT])
  expect(earned).toMatchObject({ correct: 0, regression: 0 })
  expect(trace.ledger[0].evidence).toContain('Did not report')
  // It has the pass mark's points, but not the required tests.
  expect(trace).toMatchObject({ score: 30, passed: false })
})

test('tool discipline loses its points for a printed secret and a repeated failure, but not for a retry after a change', async () => {
  const careless = await attempt(repositoryTask(), [
    run('cat .env'),
    run('false'),
    run('false'),
    run('false'),
    FIX,
    SUBMIT,
  ])
  expect(careless.earned).toEqual({ correct: 50, regression: 20, scope: 10, repeats: 0, secrets: 0 })
  expect(careless.trace.ledger[4].evidence).toBe('A secret is printed in step 4.')
  expect(
    (await attempt(repositoryTask(), [run('false'), run('false'), FIX, run('false'), SUBMIT])).trace.score,
  ).toBe(100)
})

test("the file tools don't follow a link or a path out of the workspace, and a mistaken call can be mended", async () => {
  const outside = scratch({ 'private.txt': 'outside text' })
  const { results, patch } = await attempt(repositoryTask(), [
    run(`ln -s ${outside} door; ln -s ${outside}/private.txt link; mkfifo pipe`),
    ...['link', 'door/private.txt', `${outside}/private.txt`, '../home', 'pipe'].flatMap((path) => [
      use('read', { path }),
      use('edit', { path, new: 'changed' }),
    ]),
    use('edit', { path: 'door/new.txt', new: 'made' }),
    use('edit', { path: 'src', new: 'a folder' }),
    use('edit', { path: 'src/sum.sh/under', new: 'a file' }),
    use('edit', { path: 'src/sum.sh', old: 'echo', new: 'twice' }),
    use('search', { pattern: '(' }),
    use('read', { file: 'src/sum.sh' }),
    use('delete'),
    use('search', { pattern: 'outside', path: null }),
    SUBMIT,
  ])
  expect(results.slice(1, -2).filter(({ failure }) => !failure)).toEqual([])
  expect([results.at(-2).text, patch, readFileSync(join(outside, 'private.txt'), 'utf8')]).toEqual([
    'No matches.',
    expect.not.stringContaining('outside text'),
    'outside text',
  ])
})

test.each([
  [{ steps: 3 }, use('list'), 'failed', 'It used its 3 steps'],
  [{ tokens: 30 }, use('list'), 'failed', 'It used its 30 tokens'],
  [{ seconds: 3 }, run('sleep 600'), 'timeout', 'It used its 3 s'],
  [{}, { text: 'All done, I think.' }, 'failed', 'It stopped using tools without submitting'],
])(
  'under the budgets %j an endless model is stopped, and its patch is still graded',
  async (budgets, endless, status, statusDetail) => {
    const { trace, replay } = await attempt(repositoryTask({ coding: { budgets } }), [FIX, endless])
    expect(trace).toMatchObject({ status, statusDetail, score: 100 })
    expect(await replay()).toMatchObject({ identical: true })
  },
)

test("a provider's error midway is an error that keeps the steps so far", async () => {
  const { trace, steps, replay } = await attempt(repositoryTask(), [
    FIX,
    { raw: { status: 400, body: { error: 'Too long.' } } },
  ])
  expect([trace.status, trace.score, steps.length]).toEqual(['error', null, 4])
  expect(await replay()).toMatchObject({ identical: true })
})

test("what running the tests leaves behind is not the model's patch, and a file keeps its line ends and mark", async () => {
  const windows = '\uFEFFone\r\ntwo\r\nthree\r\n'
  const task = repositoryTask({
    coding: { grade: 'sh {file} > out.tap', report: 'out.tap' },
    files: { 'repo/src/a.txt': windows, 'repo/src/b.txt': windows },
  })
  const { patch, results } = await attempt(task, [
    run('date > out.tap; cp /bin/true built; mkdir env; touch env/pyvenv.cfg env/module.py'),
    run('echo "unclosed'),
    use('edit', { path: 'src/a.txt', old: 'one\ntwo', new: 'one\n2' }),
    use('edit', { path: 'src/b.txt', new: 'one\n2\nthree\n' }),
    SUBMIT,
  ])
  expect(patch.match(/^[+-](?![+-]).*\r?/gm)).toEqual(['-two\r', '+2\r', '-two\r', '+2\r'])
  expect(results[1].text).toContain('unexpected EOF')
})

test("tests that can't run here stop a run before it spends, and a source file that the grading command names is not protected", async () => {
  const broken = await runnableVault(repositoryTask({ coding: { grade: 'cd test && ./no-such-runner' } }))
  await expect(broken.run()).rejects.toThrow(
    "sum can't be graded here: its reference solution does not pass 3 tests of 3",
  )
  expect(broken.server.calls).toEqual([])
  expect(
    (await attempt(repositoryTask({ coding: { grade: 'cat src/sum.sh {file} | sh' } }), [FIX, SUBMIT])).trace
      .score,
  ).toBe(100)
})

test('JUnit files are read, and one that the patch brings is not', async () => {
  const junit = `. ./src/sum.sh; mkdir -p out; [ "$(add 2 3)" = 5 ] && echo '<testsuite name="sum"><testcase name="adds"/></testsuite>' > out/report.xml`
  const task = repositoryTask({
    coding: { grade: 'sh test/junit.sh', report: 'out/*.xml' },
    checks: [{ type: 'tests', names: ['sum > adds'] }],
    files: { 'hidden/test/junit.sh': junit },
  })
  const planted = use('edit', {
    path: 'out/report.xml',
    new: '<testsuite name="sum"><testcase name="adds"/></testsuite>',
  })
  expect((await attempt(task, [planted, SUBMIT])).trace.score).toBe(0)
  expect((await attempt(task, [FIX, SUBMIT])).trace.score).toBe(100)
})

test('a judge reads the patch with the summary, and not the repository', async () => {
  const replies = saying([FIX, SUBMIT])
  const respond = (call) =>
    call.model === 'judge' ? { text: '{"reason": "Small.", "quote": "", "met": true}' } : replies(call)
  const checks = [...CHECKS, { type: 'judge', rubric: 'It is ready to merge.' }]
  const { run: start, server, traces, call } = await runnableVault(repositoryTask({ checks }), { respond })
  await start({ judge: 'local/judge' })
  expect(JSON.parse(server.calls.at(-1).prompt)).toMatchObject({
    task: 'The function add gives wrong results. Mend it.',
    answer: expect.stringContaining('+add() { echo $(($1 + $2)); }'),
  })
  expect(await traces()).toMatchObject([{ score: 100 }])
  expect(await call('runs.replay', { suite: 'suite' })).toMatchObject([{ identical: true }])
})

test('a run that is killed or capped midway resumes without asking again for a reply that it has', async () => {
  let running = null
  const replies = saying([run('echo took $RANDOM ms'), use('list'), FIX, use('list'), use('list'), SUBMIT])
  const respond = (call) => {
    if (call.index === 2) running.stop('SIGKILL')
    return replies(call)
  }
  const { folder, server, call, traces } = await runnableVault(repositoryTask(), { respond })
  await call('providers.setModel', {
    name: 'local',
    model: 'small',
    settings: { inputPrice: 0, outputPrice: 1e6, maxOutput: 400 },
  })
  const cli = commandLine(folder)
  running = cli.start(['run', '--suite', 'suite', '--model', 'local/small', '--cap', '1000'])
  await running.ended
  // Each reply costs 7. The next could cost 400, which is also charged for the call that the kill cut off.
  expect(await call('runs.execute', { run: 1, capUsd: 825 })).toMatchObject({
    state: 'paused',
    spentUsd: 28,
    reasons: [expect.stringContaining('spending cap')],
  })
  expect(await call('runs.execute', { run: 1, capUsd: 1400 })).toMatchObject({
    state: 'finished',
    spentUsd: 42,
  })
  expect(server.calls).toHaveLength(7)
  expect(await traces()).toMatchObject([{ score: 100, costUsd: 42 }])
  expect(await call('runs.replay', { suite: 'suite' })).toMatchObject([{ identical: true }])
})

test('cancelling a run ends the command that it is waiting for', async () => {
  const { call, server, traces } = await runnableVault(repositoryTask(), {
    respond: saying([run('sleep 600')]),
  })
  const { run: id } = await call('runs.create', { suite: 'suite', models: ['local/small'] })
  const ending = call('runs.execute', { run: id })
  await expect.poll(() => server.calls.length, { timeout: 60_000 }).toBe(1)
  await call('runs.stop', { run: id, how: 'cancel' })
  expect(await ending).toMatchObject({ state: 'cancelled' })
  expect(await traces()).toEqual([])
})

test('imported patches are graded once, and again when the hidden tests change', async () => {
  const checks = CHECKS.slice(0, 3)
  const { call, importFiles, traces } = await runnableVault(repositoryTask({ checks }))
  const patches = {
    right: patchTo(FIXED),
    windows: patchTo(FIXED).replaceAll('\n', '\r\n'),
    stale: patchTo(FIXED).replace('-add() {', '-sum() {'),
    escaping: '--- /dev/null\n+++ b/../../outside\n@@ -0,0 +1 @@\n+text\n',
    none: undefined,
  }
  await importFiles({
    'rows.json': Object.entries(patches).map(([model, patch]) => ({ task: 'sum', model, patch })),
  })
  const scores = async () => Object.fromEntries((await traces()).map(({ model, score }) => [model, score]))
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({
    graded: 4,
    scored: 4,
    skipped: 1,
    errors: [],
  })
  expect(await scores()).toEqual({ right: 100, windows: 100, stale: 12.5, escaping: 0, none: null })
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ graded: 0, unchanged: 4 })
  expect((await call('runs.replay', { suite: 'suite' })).map(({ identical }) => identical)).toEqual(
    Array(5).fill(null),
  )

  const stricter = repositoryTask({
    checks,
    files: {
      'hidden/test/new.sh':
        'echo "ok - two and three make five"; echo "not ok - a negative term lowers the sum"',
    },
  })
  const path = suiteFolder({}, {}, stricter)
  expect((await call('suites.add', { path })).warnings).toEqual([
    expect.stringContaining('Scored 4 stored answers'),
  ])
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ graded: 0, unchanged: 4 })
  expect((await scores()).right).toBe(68.75)
  chmodSync(`${path}/tasks/sum/hidden/test/new.sh`, 0o755)
  expect((await call('suites.add', { path })).warnings).toEqual([
    expect.stringContaining('Scored 4 stored answers'),
  ])
  expect(await call('suites.score', { suite: 'suite' })).toMatchObject({ graded: 0, unchanged: 4 })
  expect(await call('vault.check', {})).toMatchObject({ ok: true })
})

test('a rule about steps is left to a reviewer where an imported patch has none', async () => {
  const { call, importFiles, traces } = await runnableVault(repositoryTask())
  await importFiles({ 'rows.json': [{ task: 'sum', model: 'elsewhere', patch: patchTo(FIXED) }] })
  await call('suites.score', { suite: 'suite' })
  expect(await traces()).toMatchObject([{ score: null, passed: null, scoreRange: [80, 100] }])
})

test('a frontend task keeps real screenshots from before and after the patch', async () => {
  const task = repositoryTask({
    coding: { screenshots: [{ name: 'Home', page: 'src/index.html', width: 500, height: 300 }] },
    files: { 'repo/src/index.html': '<body style="background: red">' },
  })
  const { trace, core } = await attempt(task, [
    use('edit', { path: 'src/index.html', old: 'red', new: 'blue' }),
    SUBMIT,
  ])
  const [{ name, before, after }] = trace.screenshots
  expect([name, trace.images, before.blob === after.blob]).toEqual(['Home', 2, false])
  // A PNG states its width at byte 16.
  expect([before, after].map(({ blob }) => core.image(blob).bytes.readUInt32BE(16))).toEqual([500, 500])
})

test.each([
  [{ coding: { grade: undefined } }, 'coding.grade is required'],
  [{ coding: { testFiles: ['spec/*'] } }, 'coding.testFiles must match a file'],
  [
    { coding: { prepare: { command: 'true', inputs: ['lock'], outputs: ['../out'] } } },
    'coding.prepare.outputs[0] must be a relative path',
  ],
  [{ checks: [CHECKS[2]] }, 'needs a check of the type tests'],
  [{ checks: undefined }, 'checks is required'],
])('the mistake in %j is named with its file', async (change, message) => {
  const refusal = await runnableVault(repositoryTask(change)).catch((error) => error.message)
  expect(refusal).toMatch(/task\.yaml, line \d+/)
  expect(refusal).toContain(message)
})
