import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { openSandbox } from '#core/lib/sandbox/sandbox.ts'
import { findProgram } from '#core/lib/sandbox/toolchain.ts'
import { FIX, repositoryTask, run as runs, SUBMIT, saying } from '#test/coding.ts'
import { commandLine } from '#test/command.ts'
import { serve } from '#test/fake-provider.ts'
import { runnableVault } from '#test/runs.ts'
import { afterTest, filesHolding, scratch } from '#test/scratch.ts'

const LIMITS = { seconds: 60, memoryMb: 1024, outputKb: 64 }

async function confined(command: string, { vault = scratch(), programs = [], limits = {}, ...order } = {}) {
  const sandbox = await openSandbox(vault, new AbortController().signal)
  try {
    return await sandbox.withBox({ programs }, (box) =>
      box.run({ command, limits: { ...LIMITS, ...limits }, ...order }),
    )
  } finally {
    await sandbox.close()
  }
}

function stubEnv(name: string, value: string) {
  vi.stubEnv(name, value)
  afterTest(() => vi.unstubAllEnvs())
}

/** Whether a process with this mark in its command line is alive anywhere on the machine. */
function isAlive(mark: string) {
  return readdirSync('/proc').some((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(mark)
    } catch {
      return false
    }
  })
}

const uniqueSeconds = () => `600.${Math.floor(Math.random() * 1e9)}`

test('a listener on loopback is out of reach, except of an approved preparation', async () => {
  let requests = 0
  const { origin } = await serve((_, response) => response.end(`request ${++requests}`))
  const command = `node -e "fetch('${origin}').then((r) => r.text()).then(console.log, (e) => console.log(e.cause.code))"`
  expect((await confined(command, { programs: ['node'] })).stdout).toBe('ECONNREFUSED\n')
  expect(requests).toBe(0)
  expect((await confined(command, { programs: ['node'], network: true })).stdout).toBe('request 1\n')
})

test('a Unix socket outside is out of reach, by its path or in the abstract namespace', async () => {
  const names = [join(scratch(), 'listener'), `\0holdfast-test-${process.pid}`]
  let connections = 0
  for (const name of names) {
    const server = createServer(() => connections++).listen(name)
    await once(server, 'listening')
    afterTest(() => server.close())
  }
  const script =
    'for (const name of JSON.parse(process.env.NAMES)) require("net").connect(name).on("error", (e) => console.log(e.code))'
  const { stdout } = await confined(`node -e '${script}'`, {
    programs: ['node'],
    env: { NAMES: JSON.stringify(names) },
  })
  expect([stdout.trim().split('\n').sort(), connections]).toEqual([['ECONNREFUSED', 'ENOENT'], 0])
})

test("the vault, the home folder and other files can't be seen, even beside a toolchain", async () => {
  const home = scratch({
    '.ssh/key': 'in the home folder',
    '.tool/credentials': 'beside the toolchain',
    '.tool/lib/vault/keys.json': 'in the vault',
    '.tool/lib/data': 'library',
  })
  mkdirSync(join(home, '.tool/bin'))
  writeFileSync(join(home, '.tool/bin/own-tool'), `#!/bin/sh\ncat ${home}/.tool/lib/data`, { mode: 0o755 })
  stubEnv('HOME', home)
  stubEnv('PATH', `${home}/.tool/bin:${process.env.PATH}`)
  const elsewhere = scratch({ 'notes.txt': 'elsewhere' })
  const { stdout } = await confined(
    `own-tool; cat ${home}/.ssh/key ~/.ssh/key ${home}/.tool/credentials ${home}/.tool/lib/vault/* ${elsewhere}/*`,
    {
      vault: join(home, '.tool/lib/vault'),
      programs: ['own-tool'],
    },
  )
  expect(stdout).toBe('library')
})

test('a Python virtual environment on the PATH is used by its own path, through a link too', async () => {
  const [base, environment] = [
    scratch({ 'bin/.keep': '' }),
    scratch({ 'pyvenv.cfg': '', 'lib/package': 'installed', 'bin/.keep': '' }),
  ]
  writeFileSync(join(base, 'bin/python'), '#!/bin/sh\ncat "$(dirname "$0")/../lib/package"', { mode: 0o755 })
  symlinkSync(join(base, 'bin/python'), join(environment, 'bin/python'))
  symlinkSync(environment, join(base, 'linked'))
  stubEnv('PATH', `${base}/linked/bin:${process.env.PATH}`)
  expect((await confined('python', { programs: ['python'] })).stdout).toBe('installed')
})

test("the environment is the sandbox's own, and no outside process shows", async () => {
  stubEnv('SOME_PROVIDER_KEY', 'key-in-the-environment')
  const { stdout } = await confined('env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline')
  expect(stdout).toContain('TZ=UTC')
  expect(stdout).not.toMatch(/key-in-the-environment|vitest/)
})

test('it writes in its workspace, and nothing that it writes elsewhere lasts', async () => {
  const outside = scratch({ 'kept.txt': 'as it was' })
  const { stdout } = await confined(
    `echo mine > file; cat file; echo changed > ${outside}/kept.txt; mkdir -p ${outside}/new; touch ${outside}/made`,
    { readable: [outside] },
  )
  await confined(`mkdir -p ${outside}; echo changed > ${outside}/kept.txt; touch ${outside}/made`)
  expect([stdout, readdirSync(outside), readFileSync(join(outside, 'kept.txt'), 'utf8')]).toEqual([
    'mine\n',
    ['kept.txt'],
    'as it was',
  ])
})

test("one workspace can't see another", async () => {
  const sandbox = await openSandbox(scratch(), new AbortController().signal)
  afterTest(sandbox.close)
  const seen = await sandbox.withBox({ programs: [] }, async (first) => {
    await first.run({ command: 'echo hidden test > file', limits: LIMITS })
    expect(existsSync(join(first.workspace, 'file'))).toBe(true)
    return sandbox.withBox({ programs: [] }, (second) =>
      second.run({ command: `cat ${first.workspace}/file`, limits: LIMITS }),
    )
  })
  expect(seen).toMatchObject({ exit: 1, stdout: '' })
})

test.each([
  ['time', 'sleep 600', { seconds: 2 }],
  ['output', 'yes', { outputKb: 8 }],
  ['output', 'yes >&2', { outputKb: 8 }],
  [
    'memory',
    'node -e "const kept = Buffer.alloc(300e6, 1); setTimeout(() => kept, 600e3)"',
    { memoryMb: 128 },
  ],
  // Each is under the limit alone.
  [
    'memory',
    'for n in 1 2 3 4; do node -e "const kept = Buffer.alloc(80e6, 1); setTimeout(() => kept, 600e3)" & done; wait',
    { memoryMb: 200 },
  ],
  ['memory', 'head -c 200000000 /dev/zero > /tmp/filler; sleep 600', { memoryMb: 128 }],
  ['processes', 'for n in $(seq 600); do sleep 600 & done; wait', {}],
])('the limit on %s stops `%s`', async (stopped, command, limits) => {
  const ran = await confined(command, { limits, programs: ['node'] })
  expect(ran).toMatchObject({ stopped, exit: null })
  expect(ran.stdout.length + ran.stderr.length).toBeLessThanOrEqual(8 * 1024)
})

test.each([
  ['ends by itself', 'sleep 0.3', 60],
  ['is stopped', 'sleep 600', 3],
])('when a command %s, even a process that left its session has ended', async (_, rest, seconds) => {
  const mark = uniqueSeconds()
  const { stdout } = await confined(
    `setsid nohup sleep ${mark} >/dev/null 2>&1 & sleep 0.2; kill -0 $! && echo alive; ${rest}`,
    { limits: { seconds } },
  )
  expect(stdout).toBe('alive\n')
  await expect.poll(() => isAlive(mark)).toBe(false)
})

test('when Holdfast is killed its commands die too, and the next start sweeps the workspace', async () => {
  const mark = uniqueSeconds()
  const { folder } = await runnableVault(repositoryTask(), { respond: saying([runs(`sleep ${mark}`)]) })
  const cli = commandLine(folder)
  const running = cli.start(['run', '--suite', 'suite', '--model', 'local/small'])
  await expect.poll(() => isAlive(mark), { timeout: 60_000 }).toBe(true)
  await running.stop('SIGKILL')
  await expect.poll(() => isAlive(mark), { timeout: 10_000 }).toBe(false)
  expect(filesHolding(cli.env.TMPDIR, ['add() {'])).toHaveLength(1)
  await cli.json('traces', '--suite', 'suite')
  expect(readdirSync(cli.env.TMPDIR)).toEqual(['.keep'])
})

/** A PATH that has the sandbox's other needs, and this in bubblewrap's place. */
function pathWith(bubblewrap: string | null) {
  const bin = scratch()
  for (const name of ['socat', 'sh', 'which']) symlinkSync(findProgram(name), join(bin, name))
  if (bubblewrap) writeFileSync(join(bin, 'bwrap'), `#!/bin/sh\n${bubblewrap}`, { mode: 0o755 })
  return { PATH: bin }
}

test.each([
  ['missing', null, /apt-get install bubblewrap socat\./],
  [
    'unable to start',
    'echo "bwrap: No permissions to create a new namespace" >&2; exit 1',
    /No permissions to create a new namespace.*user namespaces/,
  ],
])(
  'where bubblewrap is %s, code is refused before any call, and the rest works',
  async (_, bubblewrap, message) => {
    const { folder, server, importFiles } = await runnableVault(repositoryTask())
    await importFiles({ 'rows.csv': 'task,model,score\nsum,elsewhere,40' })
    const { run } = commandLine(folder)
    const path = pathWith(bubblewrap)
    for (const args of [
      ['run', '--suite', 'suite', '--model', 'local/small'],
      ['suite', 'check', 'suite'],
    ])
      expect(await run(args, path)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) })
    expect(server.calls).toEqual([])
    expect(await run(['brief', '--suite', 'suite', '--out', 'brief'], path)).toMatchObject({ code: 0 })
  },
)

test('a sandbox that breaks during a run makes an error, not a failure of the model', async () => {
  const broken = join(scratch(), 'broken')
  const replies = saying([FIX, SUBMIT])
  const respond = (call) => {
    writeFileSync(broken, '')
    return replies(call)
  }
  const { folder } = await runnableVault(repositoryTask(), { respond })
  const { run, json } = commandLine(folder)
  const path = pathWith(
    `[ -e ${broken} ] && echo "bwrap: out of mounts" >&2 && exit 1\nexec ${findProgram('bwrap')} "$@"`,
  )
  expect(await run(['run', '--suite', 'suite', '--model', 'local/small'], path)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Errors from the sandbox or a task's tests: 1"),
  })
  const [{ traceId }] = await json('traces', '--suite', 'suite')
  expect(await json('show', traceId)).toMatchObject({
    status: 'error',
    score: null,
    passed: null,
    statusDetail: expect.stringContaining('out of mounts'),
  })
})

test('a program that a task needs and the machine lacks is named before any call', async () => {
  const { run, server } = await runnableVault(repositoryTask({ coding: { toolchain: ['no-such-compiler'] } }))
  await expect(run()).rejects.toThrow('Install no-such-compiler')
  expect(server.calls).toEqual([])
})
