import { spawnSync } from 'node:child_process'
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT } from '../scripts/setup/processes.js'

export type Cost = { seconds: number; megabytes: number }

export type Command = {
  /** This Node, unless another is given. */
  interpreter?: string
  script: string
  args: string[]
  /** Its working folder and its home. */
  home: string
  env: Record<string, string>
  /** The exit codes that mean it did its work, if not only 0. */
  exits?: number[]
}

/** Runs a script as a whole process under GNU time. */
export function measure({
  interpreter = process.execPath,
  script,
  args,
  home,
  env,
  exits = [0],
}: Command): Cost & { stdout: string } {
  const temporary = join(home, 'tmp')
  mkdirSync(temporary, { recursive: true })
  const read = (name: string): string => readFileSync(join(temporary, name), 'utf8')
  // Files, because a process that exits abruptly loses what a pipe has not yet taken.
  const outputs = ['stdout', 'stderr'].map((name) => openSync(join(temporary, name), 'w'))
  const timing = ['--quiet', '--format=%e %M', `--output=${join(temporary, 'cost')}`]
  const { status, error } = spawnSync('time', [...timing, interpreter, script, ...args], {
    cwd: home,
    // Nothing else is inherited: the user's proxies, keys and Node options would change what is measured.
    env: { PATH: process.env.PATH, HOME: home, TMPDIR: temporary, NO_COLOR: '1', ...env },
    stdio: ['ignore', ...outputs],
  })
  for (const output of outputs) closeSync(output)
  if (error) throw error
  if (status === null || !exits.includes(status)) {
    const output = `${read('stdout').slice(-2000)}${read('stderr').slice(-2000)}`
    throw new Error(`${script} ${args.join(' ')} exited with ${status}:\n${output}`)
  }
  const [seconds, kibibytes] = read('cost').split(' ').map(Number)
  if (seconds === undefined || !kibibytes) throw new Error(`GNU time reported "${read('cost')}".`)
  return { seconds, megabytes: (kibibytes * 1024) / 1e6, stdout: read('stdout') }
}

/** The built command, on a vault in its home. */
export function holdfastIn(home: string, ...args: string[]): ReturnType<typeof measure> {
  return measure({ script: join(ROOT, 'bin/holdfast.js'), args, home, env: vaultEnv(home) })
}

export function vaultEnv(home: string): Record<string, string> {
  return { HOLDFAST_VAULT: join(home, 'vault'), HOLDFAST_PASSPHRASE: 'a long benchmark passphrase' }
}

export function medianCost(costs: Cost[]): Cost {
  return {
    seconds: median(costs.map(({ seconds }) => seconds)),
    megabytes: median(costs.map(({ megabytes }) => megabytes)),
  }
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b)
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1)
  return middle.reduce((sum, value) => sum + value, 0) / middle.length
}
