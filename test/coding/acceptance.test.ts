import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { checkHistory } from '#core/sources/acceptance/check-findings.ts'
import {
  attempt,
  CHECKS,
  FAULTY,
  FIX,
  HIDDEN_TESTS,
  repositoryTask,
  SUBMIT,
  tap,
  taskFiles,
} from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { scratch } from '#test/scratch.ts'
import { suiteFolder } from '#test/suites.ts'
import { openTestVault } from '#test/vault.ts'

const suite = { suite: 'suite' }

async function vaultWith(files) {
  const vault = await openTestVault()
  await vault.call('suites.add', { path: suiteFolder({}, {}, files) })
  return vault
}

function withTests(more: Record<string, string>, fields = {}) {
  const tests = Object.entries(more).map(([name, condition]) => tap(name, condition))
  return repositoryTask({
    checks: [...CHECKS, { type: 'tests', names: Object.keys(more) }],
    files: { 'hidden/test/new.sh': HIDDEN_TESTS + tests.join('') },
    ...fields,
  })
}

test('a sound task passes, and runs marked as not independently verified', async () => {
  const { call } = await vaultWith(
    repositoryTask({ files: { 'wrong/doubles/src/sum.sh': FAULTY.replace('$1 - $2', '$1 * $2') } }),
  )
  expect(await call('suites.check', suite)).toMatchObject({
    ok: true,
    accepted: 0,
    findings: [{ kind: 'empty-score', severity: 'warning' }],
    trials: [
      {
        tests: 3,
        solutions: [
          { name: 'reference', green: 3, passes: true },
          { name: 'empty', green: 1, passes: false },
          { name: 'blank', green: 0, passes: false },
          { name: 'wrong/doubles', green: 1, passes: false },
        ],
      },
    ],
  })
  expect((await call('tasks.get', { ...suite, task: 'sum' })).acceptance).toMatchObject({
    accepted: false,
    reason: 'It needs a verifier and a grader-replicator other than its author.',
    attestations: [{ role: 'author' }, { role: 'verifier', ok: true }],
  })
})

test('it catches a planted accidental pass, flake and leak, and exits 1', async () => {
  // A coin comes up the same in three repeats once in four times, so there are twenty.
  const coin = '[ "$(add 1 1)" = 2 ] && [ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ]'
  const coins = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`toss ${index}`, coin]))
  const { folder, call, db } = await vaultWith({
    ...withTests(
      { 'adding nothing changes nothing': '[ "$(add 4 0)" = 4 ]' },
      { id: 'accident', split: 'holdout', prompt: 'Sums come out low.' },
    ),
    ...withTests(coins, { id: 'flake' }),
    ...repositoryTask({ id: 'leak-in-prompt', prompt: 'Mend add so that two and three  make five.' }),
    ...repositoryTask({ id: 'leak-in-file', files: { 'repo/NOTES.md': HIDDEN_TESTS } }),
    ...repositoryTask({ id: 'sound' }),
  })
  const { code, stdout } = await commandLine(folder).run(['suite', 'check', 'suite', '--json'])
  const { findings, trials } = JSON.parse(stdout)
  const kindsOf = (id: string) => [
    ...new Set(
      findings.filter(({ task, severity }) => task === id && severity === 'problem').map(({ kind }) => kind),
    ),
  ]
  expect(code).toBe(1)
  expect(['accident', 'leak-in-prompt', 'leak-in-file', 'sound'].map(kindsOf)).toEqual([
    ['accidental-pass'],
    ['leak'],
    ['leak'],
    [],
  ])
  expect(trials[0].accidental).toEqual(['adding nothing changes nothing'])
  expect(kindsOf('flake')).toContain('flaky')
  expect(trials[1].flaky.filter((name) => !name.startsWith('toss'))).toEqual([])
  expect(findings.findLast(({ kind }) => kind === 'leak').message).toBe(
    'The name of the hidden test "two and three make five" is in the prompt.',
  )
  expect(await call('holdouts.exposures', suite)).toMatchObject([{ task: 'accident', kind: 'reveal' }])
  expect(checkHistory(db, 'suite')).toMatchObject({ checked: 5, accidentalPasses: { remaining: 1 } })
})

test.each([
  [{ files: { 'solution/src/sum.sh': undefined } }, 'It has no reference solution'],
  [
    { files: { 'solution/src/sum.sh': FAULTY.replace('$1 - $2', '$1 + 3') } },
    'The reference solution fails "a negative term lowers the sum"',
  ],
  [{ files: { 'solution/notes.txt': 'stray' } }, 'breaks the rule "Changes only in src/"'],
  [
    { files: { 'wrong/also-right/src/sum.sh': FAULTY.replace('$1 - $2', '$2 + $1') } },
    'The wrong/also-right solution passes',
  ],
  [
    { checks: [{ type: 'tests', names: ['two and three make 5'] }] },
    'These did, and are in no check: "two and three make five"',
  ],
  [
    { checks: [CHECKS[0], { ...CHECKS[1], names: ['two and three make five'] }] },
    'must stay green, but did not pass before any change',
  ],
  [{ coding: { test: 'sh test/old.sh > log.txt' } }, 'Its test command changes "log.txt"'],
  [{ files: { 'wrong/saved.diff': 'not a patch' } }, 'The wrong/saved solution was not tried'],
])('it says what is wrong with %j', async (change, message) => {
  const report = await (await vaultWith(repositoryTask(change))).call('suites.check', {
    ...suite,
    repeats: 1,
  })
  expect([report.ok, report.findings.map((each) => each.message).join()]).toEqual([
    false,
    expect.stringContaining(message),
  ])
})

test('feedback in the prompt, and an example that is a graded case, are leaks', async () => {
  const scopes = [
    { name: 'small', tests: ['two and three make five'], feedback: { input: 'add 2 3', expected: 5 } },
    {
      name: 'signs',
      tests: ['a negative term lowers the sum'],
      feedback: { hint: 'Terms may be negative.' },
    },
  ]
  const coding = {
    kind: 'phased',
    file: 'src/sum.sh',
    measures: 'reading-feedback',
    grade: 'sh test/new.sh',
    phases: [{ id: 'one', scopes }],
  }
  const files = { 'hidden/test/new.sh': HIDDEN_TESTS, 'solution/src/sum.sh': 'add() { echo $(($1 + $2)); }' }
  const { call } = await vaultWith(
    taskFiles('sum', { prompt: 'Write add. Terms may be negative.', coding }, files),
  )
  expect((await call('suites.check', suite)).findings.map(({ message }) => message)).toEqual([
    'The example of the scope small is a graded case: its input is in hidden/test/new.sh.',
    'The feedback of the scope signs is in the prompt.',
  ])
})

test.each([
  ['time zone', '[ "$TZ" = UTC ]'],
  ['locale', '[ "$LANG" = C.UTF-8 ]'],
  ['path', '[ $(pwd | wc -w) = 1 ]'],
  ['test order', '[ ! -e old-ran ]'],
])('replication finds a test that depends on the %s', async (_, condition) => {
  const task = withTests({ fragile: condition })
  task['tasks/sum/repo/test/old.sh'] += 'touch old-ran'
  const { call } = await vaultWith(task)
  expect(await call('suites.replicate', suite)).toMatchObject({
    ok: false,
    bar: 98,
    agreement: 75,
    tasks: [
      {
        disagreements: ['reference', 'empty', 'blank'].map((subject) => ({
          subject,
          test: 'fragile',
          passedHere: true,
        })),
      },
    ],
  })
})

test('replication regrades stored patches too, and 98% meets the bar', async () => {
  const steady = Object.fromEntries(Array.from({ length: 46 }, (_, index) => [`steady ${index}`, 'true']))
  const { call } = await attempt(withTests({ ...steady, fragile: '[ "$TZ" = UTC ]' }), [FIX, SUBMIT])
  expect(await call('suites.replicate', suite)).toMatchObject({
    ok: true,
    agreed: 196,
    compared: 200,
    agreement: 98,
  })
})

test('a task is accepted only by three different identities, and only as it then was', async () => {
  const files = repositoryTask({ split: 'holdout' })
  const [author, second, third] = await Promise.all([files, files, files].map(vaultWith))
  const out = scratch()
  const standing = async () => (await author.call('tasks.get', { ...suite, task: 'sum' })).acceptance
  const hand = async (from, role: string) => {
    const { out: path, fingerprint } = await from.call('suites.attest', { ...suite, role, out })
    expect(readFileSync(path, 'utf8')).not.toMatch(/"sum"|make five/)
    return author.call('suites.accept', { ...suite, path, signer: fingerprint })
  }
  await author.call('suites.check', suite)
  await author.call('suites.replicate', suite)
  await hand(second, 'verifier')
  expect((await standing()).reason).toBe('It needs a grader-replicator other than its author.')
  await hand(second, 'grader-replicator')
  expect((await standing()).reason).toBe('Its verifier and its grader-replicator are the same identity.')
  expect(await hand(third, 'grader-replicator')).toMatchObject({
    accepted: 1,
    signerConfirmed: true,
    replication: { ok: true, agreed: 9, compared: 9 },
  })
  expect((await author.call('tasks.list', suite)).items).toMatchObject([{ accepted: true }])
  expect(await author.call('vault.check', {})).toMatchObject({ ok: true })
  await author.importFiles({ 'r.csv': 'task,model,passed\nsum,coder,true' })
  expect((await author.call('briefs.preview', suite)).markdown).toMatch(
    /Hidden tests score 1 of 1 task: the fewest on a task is 3,.*Of 1 task, 1 had their grading verified.*environments: 100\.0% of 27 test results.*passes \(0 removed, 0 remaining\)/s,
  )

  const path = join(out, 'suite-verifier.attestation.json')
  await expect(author.call('suites.accept', { ...suite, path, signer: 'SHA256:other' })).rejects.toThrow(
    'another key than SHA256:other',
  )
  const signed = readFileSync(path, 'utf8')
  writeFileSync(path, signed.replace('"verifier"', '"author"'))
  await expect(author.call('suites.accept', { ...suite, path })).rejects.toThrow('changed after signing')
  writeFileSync(path, `\uFEFF${signed.replaceAll('\n', '\r\n')}`)
  expect(await author.call('suites.accept', { ...suite, path })).toMatchObject({
    tasks: 1,
    signerConfirmed: false,
  })

  await author.call('suites.add', {
    path: suiteFolder({}, {}, repositoryTask({ split: 'holdout', prompt: 'Reworded.' })),
  })
  expect((await standing()).accepted).toBe(false)
  await expect(author.call('suites.accept', { ...suite, path })).rejects.toThrow('must be attested again')
})
