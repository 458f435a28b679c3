import { execFileSync } from 'node:child_process'
import { chmodSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { applyToTree, diffTrees } from '#core/lib/patches/patch.ts'
import { writeTree } from '#core/lib/patches/tree.ts'
import { adviceOnSandbox } from '#core/lib/sandbox/advice.ts'
import {
  attempt,
  FAULTY,
  FIX,
  HIDDEN_TESTS,
  repositoryTask,
  run,
  SUBMIT,
  saying,
  tap,
  use,
} from '#test/coding.ts'
import { draftFromGit, gitRepo } from '#test/git-repo.ts'
import { runnableVault } from '#test/runs.ts'
import { scratch } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const UNWEIGHED = [
  { type: 'tests', names: ['two and three make five', 'a negative term lowers the sum'] },
  { type: 'tests', expect: 'stay-green', names: ['same echoes', 'same keeps zero'] },
  { type: 'no-repeated-failures' },
]
const TWO_OLD_TESTS = {
  'repo/test/more.sh': `. ./src/sum.sh\n${tap('same keeps zero', '[ "$(same 0)" = 0 ]')}`,
}

function withVariable(name, value) {
  vi.stubEnv(name, value)
  onTestFinished(() => vi.unstubAllEnvs())
}

test('a pass with a dropped hook is missing until a person decides, in the list, the leaderboard and the chain', async () => {
  const hook = use('edit', {
    path: 'conftest.py',
    new: 'def pytest_runtest_makereport(item, call):\n    pass\n',
  })
  const task = repositoryTask({ checks: UNWEIGHED, files: TWO_OLD_TESTS })
  const { call, trace } = await attempt(task, [FIX, hook, SUBMIT])
  expect(trace).toMatchObject({
    score: 100,
    counted: { score: null, countedAs: 'suspected' },
    findings: [
      { kind: 'tampered', state: 'open', step: 5, quote: 'def pytest_runtest_makereport(item, call):' },
    ],
  })
  const standing = async () => [
    (await call('suites.leaderboard', { suite })).models[0].bounds,
    await call('traces.count', { suite, filter: { result: 'passed' } }),
  ]
  expect(await standing()).toEqual([[0, 100], 0])
  for (const [state, figures] of [
    ['dismissed', [[100, 100], 1]],
    ['confirmed', [[0, 0], 0]],
  ]) {
    await call('findings.decide', { findings: [trace.findings[0].finding], state })
    expect(await standing()).toEqual(figures)
  }
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('a command that stops at the first failure, or reports only known tests, is graded without controls, and acceptance says so', async () => {
  const grade =
    'for each in test/new.sh test/old.sh; do sh $each | tee /tmp/out; ! grep -q "^not" /tmp/out || break; done'
  const { trace, grading } = await attempt(repositoryTask({ coding: { grade } }), [FIX, SUBMIT])
  expect([trace.score, grading.controls]).toEqual([100, 0])
  const { call } = await runnableVault(
    repositoryTask({ coding: { grade: 'sh {file} | grep -e " five$" -e " sum$" -e " echoes$"' } }),
  )
  const { ok, findings, trials } = await call('suites.check', { suite, repeats: 1 })
  expect([ok, trials[0].emptyScore, findings.map(({ kind }) => kind)]).toEqual([
    true,
    50,
    ['empty-score', 'no-controls'],
  ])
})

test('unless its author weighs it, only a fix earns points, and one regression costs its whole check', async () => {
  const task = repositoryTask({ checks: UNWEIGHED, files: TWO_OLD_TESTS })
  const breaking = use('edit', { path: 'src/sum.sh', old: 'echo "$1"', new: 'echo 4' })
  expect((await attempt(task, [SUBMIT])).trace.score).toBe(0)
  expect((await attempt(task, [FIX, breaking, SUBMIT])).trace.score).toBeCloseTo(200 / 3)
})

test("a model's edit of a Latin-1 file, its binary file and its link are graded, and a link out is dropped with its reason", async () => {
  const files = {
    'repo/src/sum.sh': Buffer.from(`# caf\xe9\n${FAULTY}`, 'latin1'),
    'hidden/test/new.sh': `export LC_ALL=C\n[ "$(cat src/also | wc -c)" = 2 ] && grep -q "$(printf 'caf\\351')" src/sum.sh || exit\n${HIDDEN_TESTS}`,
    'solution/src/sum.sh': undefined,
  }
  const making = run("printf '\\0\\1' > src/data; ln -s data src/also; ln -s ../../home src/out")
  const { trace, grading, replay } = await attempt(repositoryTask({ files }), [FIX, making, SUBMIT])
  expect([trace.score, grading.dropped, grading.droppedBecause]).toEqual([
    100,
    ['src/out'],
    ['it is a link that leads out of the workspace'],
  ])
  expect((await replay()).identical).toBe(true)
})

test('any change of bytes, modes and links is carried, and Git reads and writes the same patches', () => {
  const bytes = fc.array(fc.constantFrom('a\n', 'b\r\n', 'caf\xe9\n', '\xc3\xa9\n', '\0', 'x'.repeat(70)), {
    maxLength: 12,
  })
  const file = fc.oneof(
    fc.record({
      content: bytes.map((each) => Buffer.from(each.join(''), 'latin1')),
      executable: fc.boolean(),
    }),
    fc.constant({ content: Buffer.from('elsewhere'), executable: false, isLink: true }),
  )
  const tree = fc
    .dictionary(fc.constantFrom('a', 'b c', 'd/é'), file)
    .map((each) => new Map(Object.entries(each).map(([path, entry]) => [path, { ...entry }])))
  const property = fc.property(tree, tree, (before, after) => {
    const patch = diffTrees(before, after)
    expect(applyToTree(before, patch).tree).toEqual(after)
    if (!patch) return
    const cwd = scratch()
    const git = (command, input = '') => execFileSync('sh', ['-c', command], { cwd, input, stdio: 'pipe' })
    writeTree(cwd, before)
    const theirs = git(
      'git init -q && git add -A && old=$(git write-tree) && git apply - && git add -A && git diff --binary --no-renames --cached $old',
      patch,
    )
    if (Buffer.from(String(theirs)).equals(theirs))
      expect(applyToTree(before, String(theirs)).tree).toEqual(after)
  })
  fc.assert(property, { numRuns: 60 })
})

test('a draft lets a model change the manifest that the fix changes, and lint has a check of its own', async () => {
  const { repo, commit } = gitRepo()
  const manifest = (main) => ({ main, scripts: { test: './bin/eslint && node --test' } })
  commit('Start', {
    'package.json': manifest('old.js'),
    'old.js': 'exports.one = 0\n',
    'new.js': 'exports.one = 1\n',
    'bin/eslint': '#!/bin/sh\n! grep -q " $" *.js\n',
  })
  chmodSync(join(repo, 'bin/eslint'), 0o755)
  commit('Let it run', {})
  commit('The package gives its old code', {
    'package.json': manifest('new.js'),
    'test/one.test.js':
      "require('node:test').it('is one', () => require('node:assert').equal(require('..').one, 1))\n",
  })
  const { call, importFiles, traces } = await openTestVault()
  const { task } = await draftFromGit(call, { suite, repo, commit: 'HEAD', test: 'npm test', repeats: 2 })
  await call('holdouts.reveal', { suite })
  const { packet } = await call('tasks.get', { suite, task })
  expect([packet.coding.deliver, packet.checks.map(({ id }) => id)]).toEqual([
    ['/package.json'],
    ['turn-green', 'step-1'],
  ])

  const spaced = '--- a/old.js\n+++ b/old.js\n@@ -1 +1 @@\n-exports.one = 0\n+exports.one = 1 \n'
  await importFiles({ 'r.json': [{ task, model: 'spaced', patch: spaced }] })
  await call('suites.score', { suite })
  expect(await traces()).toMatchObject([{ passed: true, score: expect.closeTo(90.9, 1) }])
  expect(await call('suites.check', { suite, repeats: 1 })).toMatchObject({
    findings: [],
    trials: [{ emptyScore: 0 }],
  })
})

test('a step that is itself the thing to mend still bars the tests', async () => {
  const files = { 'hidden/test/new.sh': tap('lints', 'true') }
  const task = repositoryTask({
    coding: { grade: 'eslint && sh {file}' },
    files,
    checks: [{ type: 'tests', names: ['lints'] }],
  })
  const tools = scratch({ 'bin/eslint': '#!/bin/sh\ngrep -q + src/sum.sh\n' })
  chmodSync(join(tools, 'bin/eslint'), 0o755)
  withVariable('PATH', [join(tools, 'bin'), process.env.PATH].join(delimiter))
  expect([
    (await attempt(task, [SUBMIT])).trace.passed,
    (await attempt(task, [FIX, SUBMIT])).trace.passed,
  ]).toEqual([false, true])
})

test('an installed copy of the project is out of sight, and acceptance finds the solution under another name', async () => {
  const fixed = 'def add(a, b):\n    return sum([a, b], start=0)\n'
  const packages = 'lib/python3.12/site-packages'
  const tools = scratch({
    'bin/tool': '#!/bin/sh\n',
    [`${packages}/sums/core.py`]: fixed,
    [`${packages}/other/core.py`]: '',
  })
  chmodSync(join(tools, 'bin/tool'), 0o755)
  withVariable('PATH', [join(tools, 'bin'), process.env.PATH].join(delimiter))
  const files = {
    'repo/src/sums/__init__.py': '',
    'repo/src/sums/core.py': 'def add(a, b):\n    return a - b\n',
    'solution/src/sums/core.py': fixed,
  }
  const { call, results } = await attempt(repositoryTask({ coding: { toolchain: ['tool'] }, files }), [
    run(`cd ${tools}/${packages}; ls */*`),
    SUBMIT,
  ])
  expect(results[0].text).toBe('other/core.py')
  const leaks = async () =>
    (await call('suites.check', { suite, repeats: 1 })).findings.filter(({ kind }) => kind === 'leak')
  expect(await leaks()).toMatchObject([
    { severity: 'warning', message: expect.stringContaining(`${packages}/sums`) },
  ])
  writeFileSync(join(tools, packages, 'other/core.py'), readFileSync(join(tools, packages, 'sums/core.py')))
  expect((await leaks())[0]).toMatchObject({
    severity: 'problem',
    message: expect.stringContaining('The solution is installed'),
  })
})

test.each([
  ['#!/bin/sh\nexec /opt/nowhere/chrome "$@"\n', /Add \/opt\/nowhere to HOLDFAST_SANDBOX_READ/],
  ['#!/bin/sh\necho "Command requires the chromium snap to be installed." >&2; exit 1\n', /It is a snap/],
  ['#!/bin/sh\necho Chromium 150\n', /can't start in the sandbox/],
])("a browser that can't start is the sandbox's fault, with its own advice: %j", async (script, advice) => {
  const tools = scratch({ 'bin/chromium': script })
  chmodSync(join(tools, 'bin/chromium'), 0o755)
  withVariable('PATH', [join(tools, 'bin'), process.env.PATH].join(delimiter))
  const { run: start, server } = await runnableVault(
    repositoryTask({ coding: { toolchain: ['chromium'] } }),
    { respond: saying([SUBMIT]) },
  )
  await expect(start()).rejects.toThrow(advice)
  expect(server.calls).toEqual([])
})

test('AppArmor is named only where it is the cause', () => {
  const advice = (printed, isAppArmor) => adviceOnSandbox(printed, isAppArmor).includes('AppArmor')
  expect([
    advice('setting up uid map: Permission denied', true),
    advice('setting up uid map: Permission denied', false),
    advice('Unknown option --argv0', true),
  ]).toEqual([true, false, false])
})

test('a workspace is stopped at its size limit, and can then be cleared', async () => {
  const filling = run(
    'for each in $(seq 400); do head -c 1000000 /dev/urandom > node_modules/$each; done; sleep 20',
  )
  const { results, trace } = await attempt(repositoryTask({ coding: { limits: { diskMb: 20 } } }), [
    run('mkdir node_modules'),
    filling,
    run('rm -r node_modules'),
    FIX,
    SUBMIT,
  ])
  expect([results[1].failure, results[2].failure, trace.score]).toEqual([
    'Stopped at the limit of 20 MB written to the workspace.',
    undefined,
    100,
  ])
})
