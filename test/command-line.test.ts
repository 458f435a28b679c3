import { spawnSync } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { commandLine, PASSPHRASE } from '#test/command.ts'
import { LACKS_REAL_TRACES, REAL_TRACES, ROOT } from '#test/paths.ts'
import { filesHolding, scratch, writeFiles } from '#test/scratch.ts'
import { openTestVault } from '#test/vault.ts'

test.skipIf(LACKS_REAL_TRACES)(
  'by command, an engineer imports the real traces, notes a failure and exports it, and a buyer verifies a brief',
  async () => {
    const { json, run, home } = commandLine()
    const { fingerprint } = await json('init', '--name', 'Evaluation lab')
    const standings = async (suite, folder) => {
      await json('import', join(REAL_TRACES, folder), '--suite', suite)
      return (await json('leaderboard', '--suite', suite)).models
    }
    expect(
      (await standings('evalset', 'inspect-eval/evalset')).map(({ traces, passRate }) => [traces, passRate]),
    ).toEqual([
      [100, 66],
      [100, 57],
      [100, 52],
    ])
    expect(
      (await standings('pro', 'swebench-results/pro')).map(({ passed, traces }) => `${passed}/${traces}`),
    ).toEqual(['319/730', '240/562', '265/729', '202/729'])
    expect(await standings('mini', 'mini-swe-agent/gemini-3-pro')).toMatchObject([{ traces: 20, passed: 10 }])
    const traces = await json('traces', '--suite', 'mini')
    expect(traces.filter(({ hasPatch }) => hasPatch)).toHaveLength(20)

    await json(
      'grade',
      traces[0].traceId,
      '--outcome',
      'accepted',
      '--note',
      'Minimal and right.',
      '--for-buyer',
    )
    expect(await json('show', traces[0].traceId)).toMatchObject({
      patch: expect.stringContaining('separable.py'),
      grades: [{ note: 'Minimal and right.' }],
    })

    const lost = ['--suite', 'evalset', '--model', 'openai/gpt-5', '--result', 'not-passed']
    const failures = await json('traces', ...lost, '--passed-by', 'google/gemini-2.5-pro')
    expect(failures).toHaveLength(15)
    await json('grade', failures[0].traceId, '--outcome', 'rejected', '--note', 'It answers the opposite.')
    const notes = join(scratch(), 'notes.csv')
    await json(
      'export',
      'traces',
      ...lost,
      '--graded',
      '--out',
      notes,
      '--include-holdouts',
      '--to',
      'The team',
    )
    expect(readFileSync(notes, 'utf8')).toContain('It answers the opposite.')

    await json('brief', '--suite', 'mini', '--out', 'brief')
    const cwd = join(home, 'brief')
    const printed = /^ssh-keygen .*$/m.exec(readFileSync(join(cwd, 'brief.md'), 'utf8'))[0]
    expect(spawnSync(printed, { cwd, shell: true, encoding: 'utf8' })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(fingerprint),
    })
    expect(
      (await run(['verify', 'brief'], { HOLDFAST_VAULT: '', HOLDFAST_PASSPHRASE: '' })).stdout,
    ).toContain('signer is unconfirmed')
    appendFileSync(join(cwd, 'brief.md'), 'Buy it.')
    expect([(await run(['verify', 'brief'])).code, spawnSync(printed, { cwd, shell: true }).status]).toEqual([
      1, 255,
    ])
    expect(await json('check')).toMatchObject({ ok: true })
    expect(
      filesHolding(home, ['something you would say', 'separability_matrix', 'astropy', 'instance_ansible']),
    ).toEqual([])
  },
)

test('exit codes tell bad input from a refusal, and --json always prints one value', async () => {
  const { folder, db } = await openTestVault()
  const { run, home } = commandLine(folder)
  writeFiles(home, { 'r.csv': 'traceId,task,model,score,output\nt,a,m,50,\x1b]0;owned\x07\nu,b,m,bad,' })
  const outcome = async (...args) => {
    const { code, stdout } = await run([...args, '--json'])
    return [code, JSON.parse(stdout)]
  }
  expect(await outcome('import', 'r.csv', 'missing.csv', '--suite', 's')).toMatchObject([
    2,
    { imported: 1, rejected: [{ reason: expect.stringContaining('does not exist') }, { where: 'line 3' }] },
  ])
  expect(await outcome('traces', '--suite', 'typo')).toMatchObject([
    2,
    { error: { message: expect.stringContaining('This vault has: s') } },
  ])
  expect(await outcome('grade', 't', '--outcome', 'great')).toMatchObject([
    2,
    { error: { code: 'bad-input' } },
  ])
  expect((await run(['show', 't'])).stdout).toContain('\uFFFD]0;owned')
  db.write((tx) => tx.exec('UPDATE traces SET score = 99'))
  expect(await outcome('check')).toMatchObject([1, { ok: false }])
})

test('the passphrase can come from a file, be changed, and be recovered', async () => {
  const { json, run, home } = commandLine()
  const { recoveryKey } = await json('init', '--name', 'Lab')
  writeFiles(home, { old: `\uFEFF${PASSPHRASE}\r\n`, new: 'second harbour lantern walks\n' })
  expect(
    (
      await run(['passphrase', '--passphrase-file', 'old', '--new-passphrase-file', 'new'], {
        HOLDFAST_PASSPHRASE: '',
      })
    ).code,
  ).toBe(0)
  expect(await run(['status'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Wrong passphrase'),
  })
  expect((await run(['status'], { HOLDFAST_PASSPHRASE: '' })).stderr).toContain('--passphrase-file')
  await run(['recover'], { HOLDFAST_RECOVERY_KEY: recoveryKey, HOLDFAST_NEW_PASSPHRASE: PASSPHRASE })
  expect(await json('status')).toMatchObject({ owner: 'Lab' })
})

test('through npm, a relative path is relative to where the user typed it', async () => {
  const { folder } = await openTestVault()
  const { home, env } = commandLine(folder)
  writeFiles(home, { 'r.csv': 'task,model\na,m' })
  const args = [
    '--prefix',
    ROOT,
    'run',
    '--silent',
    'holdfast',
    '--',
    'import',
    'r.csv',
    '--suite',
    's',
    '--json',
  ]
  expect(
    JSON.parse(
      spawnSync('npm', args, {
        cwd: home,
        env: { ...env, npm_config_update_notifier: 'false' },
        encoding: 'utf8',
      }).stdout,
    ),
  ).toMatchObject({ imported: 1 })
})

test.runIf(process.platform === 'linux')('without a display, open says why and prints the URL', async () => {
  const { child, stop } = commandLine().start(['open'])
  await new Promise((printed) => child.stdout.once('data', printed))
  expect(await stop()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d+\/\w+\/\n$/),
    stderr: expect.stringContaining('no display'),
  })
})
