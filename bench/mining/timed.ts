import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

export interface Timed {
  stdout: string
  stderr: string
  seconds: number
}

/** Runs a command with this process's variables, which installers need to reach their registries. */
export function timed([program = '', ...args]: string[], cwd: string, env: Record<string, string>): Timed {
  const began = performance.now()
  const { stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  })
  return { stdout, stderr, seconds: (performance.now() - began) / 1000 }
}

/** On one core, wall time is cost. Processor time won't do, since a sandbox's processes are not counted in its parent's. */
export function onOneCore(command: string[]): string[] {
  const [, core = '0'] = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8')) ?? []
  return ['taskset', '--cpu-list', core, ...command]
}
