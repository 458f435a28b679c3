import { spawn } from 'node:child_process'
import { HoldfastError } from '#shared/api/result.ts'
import type { Limits } from '#shared/model/coding.ts'
import { USUAL_DISK_MB } from '#shared/model/coding.ts'
import { excerpt } from '#shared/text/display.ts'
import { usageOf } from './usage.ts'

/** The sandbox failed, not the code in it. It is never counted against a model. */
export class SandboxFault extends HoldfastError {
  constructor(message: string) {
    super('blocked', message)
  }
}

export type LimitReached = 'time' | 'memory' | 'output' | 'processes' | 'disk'

export interface CommandResult {
  /** `null` if it was stopped. */
  exit: number | null
  stopped: LimitReached | null
  stdout: string
  stderr: string
  seconds: number
}

export interface Launch {
  /** A confined `ENTRY`. */
  wrapped: string
  command: string
  cwd: string
  env: Record<string, string>
  limits: Limits
  signal: AbortSignal
  timeUp?: AbortSignal
  watchDisk(limitBytes: number): () => boolean
}

const MOST_PROCESSES = 512
const LARGEST_FILE_KB = 2 ** 20
const WATCH_MS = 50
const STARTED = '\x02'

/** The first byte of output shows that the sandbox came up, which tells its failure from the command's. */
export const ENTRY = `ulimit -c 0 -f ${LARGEST_FILE_KB}; printf '\\002'; set -- "$HOLDFAST_COMMAND"; unset HOLDFAST_COMMAND; exec /bin/bash -c "$1" bash`

export function describeStop(
  stopped: LimitReached,
  { seconds, memoryMb, outputKb, diskMb = USUAL_DISK_MB }: Limits,
): string {
  const limits: Record<LimitReached, string> = {
    time: `${Number(seconds.toFixed(1))} s`,
    memory: `${memoryMb} MB of memory`,
    output: `${outputKb} KB of output`,
    disk: `${diskMb} MB written to the workspace`,
    processes: `${MOST_PROCESSES} processes`,
  }
  return `Stopped at the limit of ${limits[stopped]}.`
}

/** Runs a confined command under its limits. By the time that it answers, every process that it started has ended. */
export function supervise({
  wrapped,
  command,
  cwd,
  env,
  limits,
  signal,
  timeUp,
  watchDisk,
}: Launch): Promise<CommandResult> {
  const isOverDisk = watchDisk((limits.diskMb ?? USUAL_DISK_MB) * 2 ** 20)
  const began = performance.now()
  // With `exec`, the sandbox is this process's own child, and dies with it.
  const child = spawn('/bin/sh', ['-c', wrapped.startsWith('/') ? `exec ${wrapped}` : wrapped], {
    cwd,
    env: { ...env, HOLDFAST_COMMAND: command },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  })
  const output = { stdout: [] as Buffer[], stderr: [] as Buffer[] }
  let room = limits.outputKb * 1024 + STARTED.length
  let stopped: LimitReached | null = null
  let seen: number[] = []

  function end(): void {
    if (child.pid === undefined) return
    // Linux ends a process namespace as a whole. Elsewhere, those that left the group are ended by name.
    for (const pid of [-child.pid, ...(process.platform === 'linux' ? [] : seen)]) {
      try {
        process.kill(pid, 'SIGKILL')
      } catch {
        // It has ended already.
      }
    }
  }
  function stop(why: LimitReached): void {
    stopped ??= why
    end()
  }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].on('data', (chunk: Buffer) => {
      if (room > 0) output[name].push(chunk.subarray(0, room))
      room -= chunk.length
      if (room < 0) stop('output')
    })
  }
  const expire = (): void => stop('time')
  const deadline = setTimeout(expire, limits.seconds * 1000)
  const watch = setInterval(() => {
    if (child.pid === undefined || output.stdout.length === 0) return
    const { pids, bytes } = usageOf(child.pid, MOST_PROCESSES)
    seen = pids
    if (pids.length > MOST_PROCESSES) stop('processes')
    else if (bytes > limits.memoryMb * 2 ** 20) stop('memory')
    else if (isOverDisk()) stop('disk')
  }, WATCH_MS)
  signal.addEventListener('abort', end)
  timeUp?.addEventListener('abort', expire)
  child.on('exit', end)

  return new Promise<CommandResult>((resolve, reject) => {
    child.on('error', (error) => reject(new SandboxFault(`The sandbox could not start: ${error.message}`)))
    child.on('close', (code, killedBy) => {
      const stdout = Buffer.concat(output.stdout).toString()
      const stderr = Buffer.concat(output.stderr).toString()
      if (signal.aborted) reject(signal.reason)
      else if (!stdout.startsWith(STARTED) && stopped !== 'output')
        reject(
          new SandboxFault(`The sandbox could not start: ${excerpt(stderr, 300) || 'it gave no reason.'}`),
        )
      else if (killedBy && !stopped)
        reject(new SandboxFault(`The sandbox was ended from outside, by ${killedBy}.`))
      else {
        const seconds = (performance.now() - began) / 1000
        if (!stopped && isOverDisk()) stopped = 'disk'
        resolve({
          exit: stopped ? null : code,
          stopped,
          stdout: stdout.slice(STARTED.length),
          stderr,
          seconds,
        })
      }
    })
  }).finally(() => {
    clearTimeout(deadline)
    clearInterval(watch)
    signal.removeEventListener('abort', end)
    timeUp?.removeEventListener('abort', expire)
  })
}
