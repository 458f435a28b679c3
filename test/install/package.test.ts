import { execFileSync, spawnSync } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { commandLine } from '#test/command.ts'
import { IS_LONG_RUN, ROOT } from '#test/paths.ts'
import { scratch } from '#test/scratch.ts'

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=error'], {
    cwd,
    encoding: 'utf8',
    env: { ...process.env, INIT_CWD: cwd },
  })

async function installAndUse(...spec) {
  const prefix = scratch()
  npm(prefix, 'install', '--global', '--prefix', prefix, ...spec)
  expect(readdirSync(join(prefix, 'lib/node_modules/holdfast'))).not.toContain('src')
  const { json, serve } = commandLine(undefined, [join(prefix, 'bin/holdfast')])
  const { vault, brief, fingerprint } = await json('demo', '--out', 'demo')
  expect(await json('verify', brief, '--signer', fingerprint)).toMatchObject({ ok: true })
  const { url } = await serve({ HOLDFAST_VAULT: vault })
  expect(await (await fetch(url)).text()).toContain('<title>Holdfast</title>')
}

test.runIf(IS_LONG_RUN)(
  'the tarball installs outside the checkout, and runs demo, verify and open',
  async () => {
    const folder = scratch()
    npm(ROOT, 'pack', '--pack-destination', folder)
    await installAndUse(join(folder, readdirSync(folder)[0]))
  },
)

// npm clones the last commit, installs everything and builds.
test.runIf(IS_LONG_RUN)('so does a git URL', { timeout: 1_200_000 }, async () => {
  const url = `git+${pathToFileURL(ROOT).href}`
  await expect(installAndUse(url)).rejects.toThrow('npm needs one more flag')
  await installAndUse('--install-links', url)
})

function underNode(version, env) {
  const pretend = `Object.defineProperty(process, 'version', { value: 'v${version}' }); Object.defineProperty(process.versions, 'node', { value: '${version}' })`
  const args = ['--import', `data:text/javascript,${pretend}`, join(ROOT, 'bin/holdfast.js'), '--version']
  return spawnSync(process.execPath, args, { env: { PATH: '', ...env }, encoding: 'utf8' })
}

test("under too old a Node, the command finds a version manager's newer one or says what to install", () => {
  const node = '.nvm/versions/node/v24.1.0/bin/node'
  const HOME = scratch({ [node]: `#!/bin/sh\nexec "${process.execPath}" "$@"` })
  chmodSync(join(HOME, node), 0o755)
  expect(underNode('20.11.0', { HOME })).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^\d+\.\d+/),
  })
  expect(underNode('14.21.0', { HOME })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Install Node 24'),
  })
})

test('doctor needs no vault, and says what to do about each thing that is lacking', async () => {
  const { run, json } = commandLine()
  expect((await json('doctor')).filter(({ ok }) => ok).map(({ name }) => name)).toEqual(
    expect.arrayContaining(['Node', 'Browser', 'Isolation']),
  )
  const { code, stdout } = await run(['doctor'], { PATH: '' })
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(
      /Browser +lacking.*HOLDFAST_CHROMIUM.*Isolation +lacking.*Install bubblewrap.*Keychain/s,
    ),
  ])
})
