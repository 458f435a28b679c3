import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export interface Timed {
  stdout: string
  stderr: string
  wall: number
  /** Seconds on all cores together, which is what several commands at once cost. */
  processor: number
}

/** Runs a command under GNU time, with this process's variables, which installers need to reach their registries. */
export function timed(command: string[], cwd: string, env: Record<string, string>): Timed {
  const report = join(cwd, '.time')
  const { stdout, stderr } = spawnSync(
    'time',
    ['--quiet', '--format=%e %U %S', `--output=${report}`, ...command],
    {
      cwd,
      env: { ...process.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
    },
  )
  const [wall = 0, user = 0, system = 0] = readFileSync(report, 'utf8').split(' ').map(Number)
  return { stdout, stderr, wall, processor: user + system }
}
