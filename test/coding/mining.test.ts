import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { expect, test } from 'vitest'
import { diffTrees } from '#core/lib/patches/patch.ts'
import { missingInterface } from '#core/sources/acceptance/narrowness.ts'
import { attempt, FAULTY, FIX, FIXED, HIDDEN_TESTS, repositoryTask, run, SUBMIT, tap } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { gitRepo } from '#test/git-repo.ts'
import { IS_LONG_RUN } from '#test/paths.ts'
import { runnableVault } from '#test/runs.ts'
import { filesIn, scratch, writeFiles } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

const suite = 'suite'
const COMMAND = 'for each in test/*.sh; do sh $each; done'
const TWICE = 'twice() { echo $(($1 * 2)); }\n'
const treeOf = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [path, { content: Buffer.from(text), executable: false }]),
  )

function history() {
  const { repo, commit, git } = gitRepo()
  commit('Start', {
    'src/sum.sh': FAULTY,
    'test/old.sh': `. ./src/sum.sh\n${tap('same echoes', '[ "$(same 4)" = 4 ]')}`,
  })
  commit('The sum is wrong', { 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS })
  commit('Only words', { 'README.md': 'Sums.\n' })
  commit('Tidy', { 'src/sum.sh': `${FIXED}\n`, 'test/more.sh': tap('holds', 'true') })
  commit('Double', {
    'src/twice.sh': TWICE,
    'test/twice.sh': `. ./src/twice.sh\n${tap('doubles', '[ "$(twice 2)" = 4 ]')}`,
  })
  return { repo, git }
}

test('mining stops at its limit, goes on from there, and gives the cause of each skip', async () => {
  const { repo } = history()
  const { call, folder } = await openTestVault()
  const first = await commandLine(folder).json(
    'task',
    'mine',
    repo,
    '--suite',
    suite,
    '--test',
    COMMAND,
    '--limit',
    '1',
  )
  expect(first).toMatchObject({ candidates: 1, tasks: [{ turnGreen: ['doubles'] }], skipped: [] })
  const all = await call('tasks.mine', { suite, repo, test: COMMAND })
  expect(all).toMatchObject({
    candidates: 3,
    tasks: [first.tasks[0], { stayGreen: ['same echoes'] }],
    skipped: [{ reason: expect.stringContaining('No test fails before this commit') }],
  })
  expect(await call('tasks.mine', { suite, repo, test: COMMAND, since: '2999-01-01' })).toMatchObject({
    candidates: 0,
  })

  const [kept, dropped] = all.tasks.map(({ task }) => task)
  await call('tasks.rename', { suite, task: kept, as: 'doubling' })
  await call('tasks.delete', { suite, task: dropped })
  expect(await call('tasks.mined', { suite })).toMatchObject([{ task: 'doubling', prompt: null }])
  await call('tasks.keepMined', { suite, task: 'doubling' })
  expect([
    await call('tasks.mined', { suite }),
    (await call('tasks.mine', { suite, repo, test: COMMAND })).tasks,
  ]).toMatchObject([[], [{ task: 'doubling' }]])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test("a suite's rubric reaches its drafts, and a command edits one", async () => {
  const { call, folder } = await openTestVault()
  const [{ task }] = (await call('tasks.mine', { suite, repo: history().repo, test: COMMAND, limit: 1 }))
    .tasks
  await call('suites.add', {
    path: scratch({
      'suite.yaml': 'id: suite\nrubric: { correctness: 60, regressions: 20, clear summary: 20 }',
    }),
  })
  await commandLine(folder).json(
    'task',
    'edit',
    task,
    '--suite',
    suite,
    '--prompt',
    'Add twice.',
    '--difficulty',
    'easy',
  )
  await call('holdouts.reveal', { suite })
  const { rows, packet } = await call('tasks.get', { suite, task })
  expect([rows.map(({ weight, decidedBy }) => `${weight} ${decidedBy}`), packet]).toMatchObject([
    ['60 rule', '20 rule', '20 reviewer'],
    { passMark: 80, prompt: 'Add twice.', difficulty: 'easy' },
  ])
  expect(await call('suites.check', { suite, repeats: 1 })).toMatchObject({
    ok: true,
    trials: [{ emptyScore: 0 }],
  })
})

test('a hidden test that is taken out and added back stays hidden, and a task that ran is not deleted', async () => {
  const { call, run: start } = await runnableVault(repositoryTask(), { respond: () => SUBMIT })
  const save = async (change, more) => {
    const { packet, version } = await call('tasks.get', { suite, task: 'sum' })
    await call('tasks.save', {
      suite,
      task: 'sum',
      after: version,
      packet: { ...packet, files: change(packet.files.map(({ path }) => path)) },
      ...more,
    })
    return (await call('tasks.get', { suite, task: 'sum' })).packet.files
      .filter(({ input }) => !input)
      .map(({ path }) => path)
  }
  await save((paths) => paths.filter((path) => !path.startsWith('hidden/')))
  const more = {
    addFiles: [join(scratch({ 'new.sh': HIDDEN_TESTS }), 'new.sh')],
    editFiles: { 'solution/src/sum.sh': `${FIXED}# Typed\n` },
  }
  expect(await save((paths) => paths, more)).toEqual(['hidden/test/new.sh', 'solution/src/sum.sh'])
  expect(await call('tasks.file', { suite, task: 'sum', path: 'solution/src/sum.sh' })).toContain('# Typed')
  await start()
  await expect(call('tasks.delete', { suite, task: 'sum' })).rejects.toThrow('it has traces')
})

test('the names, signatures and messages that only the fix gives are found', () => {
  const repo = treeOf({ 'sums.py': 'def add(a, b):\n    return a + b\n' })
  const fixed =
    'def add(a, b, strict=False):\n    total = a + b\n    raise ValueError(f"cannot add these: {a}")\n\ndef halve(\n    value,\n):\n    return helper(value)\n\ndef helper(value):\n    pass\n'
  const tests =
    'from sums import add, halve\n\ndef test_it():\n    total = halve(2)\n    with raises(ValueError, match="cannot add these"):\n        add(1, "2", strict=True)\n'
  const sides = {
    repo,
    hidden: treeOf({ 'test_sums.py': tests }),
    solution: diffTrees(repo, treeOf({ 'sums.py': fixed })),
  }
  const missing = missingInterface('Be stricter.', sides)
  expect(missing).toEqual([
    'In sums.py: `def add(a, b, strict=False)`',
    'In sums.py: `def halve( value, )`',
    'The exact words "cannot add these"',
  ])
  expect(missingInterface(missing.join(), sides)).toEqual([])
})

test('only an allowed model drafts a prompt, as an exposure, and a draft that quotes the fix is refused', async () => {
  const texts = ['Use `add() { echo $(($1 + $2)); }`.', 'Adding gives a difference.']
  const { call, addProvider } = await runnableVault(repositoryTask({ split: 'holdout' }), {
    respond: ({ index }) => ({ text: texts[index] }),
  })
  const stranger = await addProvider('stranger', {}, { allowHoldout: false })
  const draft = (model) => call('tasks.draftPrompt', { suite, task: 'sum', model })
  await expect(draft('stranger/m')).rejects.toThrow('not allowed to see holdouts')
  await expect(draft('local/m')).rejects.toThrow('gives the fix away')
  expect([await draft('local/m'), stranger.calls]).toEqual([{ prompt: texts[1] }, []])
  expect(await call('holdouts.exposures', { suite })).toMatchObject([{ kind: 'provider', count: 2 }])
})

test("a workspace is a repository of one commit, and a model's own commit hides nothing from its patch", async () => {
  const looking = run('git log --oneline | wc -l; git status --short; git fsck --unreachable --no-progress')
  const { results, trace, replay } = await attempt(repositoryTask(), [
    looking,
    FIX,
    run('git diff --name-only; git commit -qam Mine'),
    SUBMIT,
  ])
  expect([results[0].text, results[2].text, trace.score, (await replay()).identical]).toEqual([
    '1',
    'src/sum.sh',
    100,
    true,
  ])
})

test('a vendor gets prompts and workspaces alone, and its patches are graded as not run here', async () => {
  const { call, traces } = await runnableVault({
    ...repositoryTask({ split: 'holdout' }),
    ...repositoryTask({ id: 'idle', split: 'holdout' }),
  })
  const { out } = await call('exports.tasks', {
    suite,
    format: 'workspaces',
    out: scratch(),
    includeHoldouts: true,
    to: 'The vendor',
  })
  expect(
    filesIn(out)
      .map((file) => relative(out, file))
      .filter((path) => path.startsWith('sum/'))
      .sort(),
  ).toEqual(['sum/prompt.md', 'sum/workspace/.env', 'sum/workspace/src/sum.sh', 'sum/workspace/test/old.sh'])
  expect(
    filesIn(out)
      .map((file) => readFileSync(file, 'utf8'))
      .join(),
  ).not.toMatch(/make five|\$1 \+ \$2/)
  expect(await call('holdouts.exposures', { suite, task: 'sum' })).toMatchObject([
    { recipient: 'The vendor' },
  ])

  const back = scratch({
    'acme/sum.patch': diffTrees(treeOf({ 'src/sum.sh': FAULTY }), treeOf({ 'src/sum.sh': FIXED })),
    'acme/idle.patch': '',
    'acme/other.patch': '',
  })
  expect(await call('imports.run', { suite, paths: [back] })).toMatchObject({
    imported: 2,
    warnings: [{ message: expect.stringContaining('named after') }],
  })
  expect(await call('imports.run', { suite, paths: [back] })).toMatchObject({ duplicates: 2 })
  await call('suites.score', { suite })
  await call('holdouts.reveal', { suite })
  const graded = await Promise.all((await traces()).map(({ traceId }) => call('traces.get', { traceId })))
  expect(
    graded.map(({ model, source, ledger }) => [
      model,
      ledger[0].earned,
      source.includes('not run by Holdfast'),
    ]),
  ).toEqual([
    ['acme', 0, true],
    ['acme', 50, true],
  ])
})

test("SWE-bench's rows become tasks, given a clone", async () => {
  const { repo, commit, git } = gitRepo()
  const start = { 'package.json': '{ "scripts": { "test": "node --test" } }', 'one.js': 'exports.one = 0\n' }
  commit('Start', start)
  const changed = (files) => diffTrees(treeOf(start), treeOf({ ...start, ...files }))
  const row = {
    instance_id: 'lab__one-1',
    base_commit: String(git('rev-parse', 'HEAD')).trim(),
    problem_statement: 'One is zero.',
    patch: changed({ 'one.js': 'exports.one = 1\n' }),
    test_patch: changed({
      'test/one.js':
        "require('node:test').it('is one', () => require('node:assert').equal(require('../one.js').one, 1))\n",
    }),
  }
  const path = join(
    scratch({
      'rows.jsonl': [row, { ...row, instance_id: 'lab__two-1', base_commit: 'f'.repeat(40) }]
        .map((each) => JSON.stringify(each))
        .join('\n'),
    }),
    'rows.jsonl',
  )
  const { call } = await openTestVault()
  await expect(call('imports.tasks', { suite, path })).rejects.toThrow('need the repository')
  expect(await call('imports.tasks', { suite, path, repo })).toMatchObject({
    added: 1,
    warnings: [{ message: expect.stringContaining('lab__two-1 was left out') }],
  })
  expect(await call('suites.check', { suite, repeats: 1 })).toMatchObject({
    ok: true,
    trials: [{ task: 'lab__one-1' }],
  })
})

/** A fix, in a repository with this many more files. They are put in Git's index alone, which is far quicker. */
function crowded(count) {
  const { repo, git, commit } = gitRepo()
  commit('Start', { 'src/sum.sh': FAULTY, 'notes.txt': 'A note.\n' })
  const blob = git('rev-parse', 'HEAD:notes.txt')
  const input = Array.from(
    { length: count },
    (_, index) => `100644 ${blob}\tnotes/${index % 200}/${index}.txt\n`,
  ).join('')
  execFileSync('git', ['update-index', '--index-info'], { cwd: repo, input })
  git('commit', '--quiet', '--message', 'Notes')
  writeFiles(repo, { 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS })
  git('add', 'src', 'test')
  git('commit', '--message', 'The sum is wrong')
  return { suite, repo, commit: 'HEAD', test: COMMAND }
}

test('a repository of over 50,000 files is refused', async () => {
  const { call } = await openTestVault()
  await expect(call('tasks.fromGit', crowded(50_000))).rejects.toThrow('limit of 50,000 files')
})

test.runIf(IS_LONG_RUN)('one of 50,000 files makes a sound task', { timeout: 900_000 }, async () => {
  const { call } = await openTestVault()
  expect(await call('tasks.fromGit', crowded(49_997))).toMatchObject({ kind: 'drafted' })
  expect(await call('suites.check', { suite, repeats: 1 })).toMatchObject({ ok: true, tasks: 1 })
})
