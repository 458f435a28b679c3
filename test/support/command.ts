import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { ROOT } from './paths.ts'
import { afterTest, scratch } from './scratch.ts'

export const PASSPHRASE = 'a long test passphrase'

const BUILT = [process.execPath, join(ROOT, 'bin/holdfast.js')]
let isBusy = false

/** The command, with a home, a temporary folder and a vault of its own. */
export function commandLine(vault?: string, program = BUILT) {
  const home = scratch({ 'tmp/.keep': '' })
  const env = {
    PATH: process.env.PATH,
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    HOME: home,
    TMPDIR: join(home, 'tmp'),
    HOLDFAST_VAULT: vault ?? join(home, 'vault'),
    HOLDFAST_PASSPHRASE: PASSPHRASE,
  }

  /** In a process of its own. */
  function start(args: string[], more = {}) {
    const child = spawn(program[0], [...program.slice(1), ...args], {
      cwd: home,
      env: { ...env, ...more },
    })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text
      })
    }
    const ended = once(child, 'close').then(([code]) => ({ code, ...output }))
    const stop = (signal = 'SIGTERM') => {
      child.kill(signal)
      return ended
    }
    afterTest(() => stop('SIGKILL'))
    return { child, ended, stop }
  }

  /** In this process, unless it needs another program or other variables than Holdfast's, or runs beside another command. */
  async function run(args: string[], more = {}) {
    if (isBusy || program !== BUILT || Object.keys(more).some((name) => !name.startsWith('HOLDFAST_')))
      return start(args, more).ended
    isBusy = true
    try {
      const { runInProcess } = await import('./in-process.ts')
      return await runInProcess(args, home, { ...env, ...more })
    } finally {
      isBusy = false
    }
  }

  async function json(...args: string[]) {
    const { code, stdout, stderr } = await run([...args, '--json'])
    if (code !== 0) throw new Error(`holdfast ${args.join(' ')} exited with ${code}: ${stderr}${stdout}`)
    return JSON.parse(stdout)
  }

  /** Serves the app, locked unless `more` brings the passphrase back. */
  async function serve(more = {}) {
    const { child, ended, stop } = start(['open', '--no-window'], { HOLDFAST_PASSPHRASE: '', ...more })
    const failed = ended.then(({ stderr }) => [`The host ended: ${stderr}`])
    const [url] = await Promise.race([once(createInterface(child.stdout), 'line'), failed])
    return { url, stop }
  }

  return { home, env, start, run, json, serve }
}
