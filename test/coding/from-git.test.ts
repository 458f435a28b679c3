import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { findProgram } from '#core/lib/sandbox/toolchain.ts'
import { FAULTY, FIXED, HIDDEN_TESTS, tap } from '../support/coding.ts'
import { draftFromGit, gitRepo, makeFixRepo } from '../support/git-repo.ts'
import { IS_LONG_RUN } from '../support/paths.ts'
import { filesIn, scratch, writeFiles } from '../support/scratch.ts'
import { openTestVault } from '../support/vault.ts'

const SHELL = { suite: 'fixes', commit: 'HEAD', test: 'for each in test/*.sh; do sh $each; done', repeats: 2 }
const OLD_TEST = `. ./src/sum.sh\n${tap('same echoes', '[ "$(same 4)" = 4 ]')}`
const contentsOf = (folder) => filesIn(folder).map((file) => [file, readFileSync(file).toString('base64')])

async function packetOf(call, { suite, task }) {
  await call('holdouts.reveal', { suite })
  return (await call('tasks.get', { suite, task })).packet
}

test('a fix in a package with a dependency becomes a task, once its installation is approved', async () => {
  const { call } = await openTestVault()
  const { repo, commit, test: command, turnGreen, stayGreen } = makeFixRepo()
  const request = { suite: 'fixes', repo, commit, test: command, repeats: 2 }
  const { preparation } = await call('tasks.fromGit', request)
  expect(preparation).toMatchObject({ command: 'npm ci --ignore-scripts', prepared: false })
  expect(await call('suites.list', {})).toEqual([])

  const drafted = await call('tasks.fromGit', { ...request, approved: [preparation.key] })
  expect(drafted).toMatchObject({ turnGreen, stayGreen })
  expect(await call('suites.check', { suite: 'fixes', repeats: 1 })).toMatchObject({ ok: true })
})

test('an untidy repository is read as it was committed, and is not changed', async () => {
  const { call } = await openTestVault()
  const { repo, git, commit } = gitRepo()
  const token = `ghp_${'a1'.repeat(18)}`
  symlinkSync('src/sum.sh', join(repo, 'link'))
  commit('Start', {
    ...{ 'src/sum.sh': FAULTY, 'test/old.sh': OLD_TEST, 'a é.txt': 'one\r\n', 'logo.png': Buffer.of(0, 1) },
    ...{ '.gitattributes': 'test export-ignore\n*.sh filter=mark\n', 'deploy.cfg': `\nkey ${token}\n` },
  })
  git('switch', '-c', 'fix')
  commit('Mend', {
    ...{ 'src/sum.sh': FIXED, 'test/new.sh': HIDDEN_TESTS, 'test/old.sh': null, 'test/kept.sh': OLD_TEST },
    ...{
      'a é.txt': null,
      'b é.txt': 'one\r\n',
      'logo.png': Buffer.of(0, 2),
      'test/data.bin': Buffer.of(0, 3),
    },
  })
  git('switch', 'main')
  git('merge', '--no-ff', 'fix', '-m', 'Use `echo $(($1 + $2))`\n\nSigned-off-by: Test')
  const marker = join(scratch(), 'ran')
  git('config', 'filter.mark.smudge', `touch ${marker}`)
  git('config', 'filter.mark.clean', `touch ${marker}`)
  writeFiles(repo, {
    'src/sum.sh': 'unsaved',
    'stray.txt': '',
    '.git/hooks/post-checkout': `#!/bin/sh\ntouch ${marker}`,
  })
  chmodSync(join(repo, '.git/hooks/post-checkout'), 0o755)
  const before = contentsOf(repo)

  const drafted = await call('tasks.fromGit', { ...SHELL, repo })
  expect(contentsOf(repo)).toEqual(before)
  expect(existsSync(marker)).toBe(false)
  expect(drafted.turnGreen).toEqual(['a negative term lowers the sum', 'two and three make five'])
  expect(drafted.stayGreen).toEqual(['same echoes'])
  const warnings = drafted.warnings.join('\n')
  for (const words of [
    'deploy.cfg, line 2, looks like a GitHub token',
    'The prompt gives the fix away',
    'It is a merge',
    '1 link',
    'deletes: "test/old.sh"',
  ])
    expect(warnings).toContain(words)
  expect(warnings).not.toContain(token)
  await expect(call('tasks.fromGit', { ...SHELL, repo })).rejects.toThrow('already has a task')
  const packet = await packetOf(call, drafted)
  expect(packet.prompt).toBe('Use `echo $(($1 + $2))`')
  expect(packet.files.map(({ path }) => path).sort()).toEqual([
    ...[
      'hidden/test/data.bin',
      'hidden/test/kept.sh',
      'hidden/test/new.sh',
      'repo/.gitattributes',
      'repo/a é.txt',
    ],
    ...['repo/deploy.cfg', 'repo/logo.png', 'repo/src/sum.sh', 'solution.patch'],
  ])
  expect((await call('vault.check', {})).problems).toEqual([])
})

test('a commit that gives no task is refused with the reason, and nothing is stored', async () => {
  const { call } = await openTestVault()
  const { repo, git, commit } = gitRepo()
  const refuses = (reason, request = {}) =>
    expect(call('tasks.fromGit', { ...SHELL, repo, ...request })).rejects.toThrow(reason)
  commit('Start', { 'src/sum.sh': FAULTY, 'test/old.sh': OLD_TEST })
  await refuses('is a root commit')
  await refuses('has no commit "--all"', { commit: '--all' })
  await refuses('not a git repository', { repo: scratch() })
  commit('Tests', { 'test/new.sh': HIDDEN_TESTS })
  await refuses('only tests and their settings ("test/new.sh")')
  commit('Tidy', { 'src/sum.sh': `${FAULTY}\n` })
  await refuses(
    /No test fails before this commit and passes after it.*1 test passes without the fix too. Failing/,
  )
  await refuses('reported no test', { test: 'true' })
  await refuses('no package.json with the script "test"', { test: 'npm test' })
  const shallow = scratch()
  git('clone', '--depth=1', `file://${repo}`, shallow)
  await refuses('too shallow', { repo: shallow })
  const partial = scratch()
  git('config', 'uploadpack.allowFilter', 'true')
  git('clone', '--filter=blob:none', `file://${repo}`, partial)
  await refuses('is a partial clone', { repo: partial })
  git('update-index', '--add', '--cacheinfo', `160000,${git('rev-parse', 'HEAD')},vendor`)
  git('commit', '-m', 'Vendor')
  await refuses('changes the submodule "vendor"')
  expect(await call('suites.list', {})).toEqual([])
})

const javascript = (head, manifest) => ({
  start: {
    'package.json': manifest,
    'sum.js': 'exports.one = () => 1\n',
    'test/a.test.js': `${head}it('one is still one', () => assert.equal(require('../sum.js').one(), 1))\n`,
    'test/b.test.js': `${head}describe('b', () => { it('an older test of b', () => {}) })\n`,
  },
  fix: {
    'two.js': 'exports.two = () => 2\n',
    'test/b.test.js': `${head}const { two } = require('../two.js')\ndescribe('b', () => { it('an older test of b', () => {})\nit('two is two', () => assert.equal(two(), 2)) })\n`,
  },
})
const ASSERT = "const assert = require('node:assert')\n"
const using = (runner, script) =>
  javascript(ASSERT, { scripts: { test: script }, devDependencies: { [runner]: 'latest' } })
const PYTHON = {
  // Python can't import a name from a blank file, so this one does depend on the fix.
  older: [expect.stringMatching(/older/)],
  start: {
    'sums.py': 'def one():\n    return 1\n',
    'test_a.py': 'from sums import one\ndef test_one():\n    assert one() == 1\n',
    'test_b.py': 'def test_older():\n    pass\n',
  },
  fix: {
    'sums.py': 'def one():\n    return 1\ndef two():\n    return 2\n',
    'test_b.py':
      'from sums import two\ndef test_older():\n    pass\ndef test_two():\n    assert two() == 2\n',
  },
}
const NODE = javascript(`${ASSERT}const { describe, it } = require('node:test')\n`, {})
const LONG = [
  ...(findProgram('pytest') ? [['pytest -x', PYTHON]] : []),
  ['npm test', using('jest', 'jest --bail')],
  ['vitest --globals', using('vitest', 'vitest')],
]

test.each([
  ['node --test', NODE],

  ...(IS_LONG_RUN ? LONG : []),
])(
  'with "%s", the tests of a file that cannot load before the fix must turn green',
  { timeout: 300_000 },
  async (command, { start, fix, older = [] }) => {
    const { call } = await openTestVault()
    const { repo, commit } = gitRepo()
    commit('Start', start)
    commit('There is no two', fix)
    const drafted = await draftFromGit(call, { ...SHELL, repo, test: command })
    expect(drafted.turnGreen).toEqual([...older, expect.stringMatching(/two$/)])
    expect(drafted.stayGreen).toEqual([expect.stringMatching(/one$/)])
    expect(drafted.warnings.join()).toContain('did not run at all before the fix')
    expect((await call('suites.check', { suite: 'fixes', repeats: 1 })).findings).toEqual([])
  },
)
