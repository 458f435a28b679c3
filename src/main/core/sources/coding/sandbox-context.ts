import { type CodingPacket, isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { CORES, missingPrograms, openSandbox, type Sandbox } from '#core/lib/sandbox/sandbox.ts'
import type { Db } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { programsOf } from './loaded-task.ts'
import { findPrepared, preparationKey } from './prepared.ts'
import { probe } from './probe.ts'

/** A job's sandbox, with what its tasks can share. */
export interface SandboxContext {
  db: Db
  sandbox: Sandbox
  /** Does a piece of work once for each key, however many ask for it. A failure isn't remembered. */
  once<T>(key: string, work: () => Promise<T>): Promise<T>
  /** What each program says that its version is. Throws if one can't start. */
  versions(programs: string[]): Promise<Record<string, string>>
}

export type SandboxJob = Pick<Job, 'signal'> & { vault: Pick<Job['vault'], 'db' | 'folder'> }

export async function openSandboxContext(job: SandboxJob): Promise<SandboxContext> {
  const sandbox = await openSandbox(job.vault.folder, job.signal)
  const done = new Map<string, Promise<unknown>>()
  function once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const result = (done.get(key) as Promise<T> | undefined) ?? work()
    done.set(key, result)
    result.catch(() => done.delete(key))
    return result
  }
  return {
    db: job.vault.db,
    sandbox,
    once,
    async versions(programs) {
      const each = programs.map(async (program) => [
        program,
        await once(`version ${program}`, () => probe(sandbox, program, programs)),
      ])
      return Object.fromEntries(await Promise.all(each))
    },
  }
}

export class MissingPrograms extends HoldfastError {
  constructor(names: string[]) {
    super(
      'blocked',
      `No code was run, because the tasks need programs that are missing. ${missingPrograms(names)}`,
    )
  }
}

export function refuseMissingPrograms({ sandbox }: SandboxContext, packets: CodingPacket[]): void {
  const missing = new Set(packets.flatMap(({ coding }) => sandbox.toolchain(programsOf(coding)).missing))
  if (missing.size > 0) throw new MissingPrograms([...missing])
}

/** A sandbox in which every coding task of these can run, or `null` if there is none. It refuses before any work begins. */
export async function sandboxContextFor(
  job: SandboxJob,
  suite: string,
  packets: TaskPacket[],
): Promise<SandboxContext | null> {
  const coded = packets.filter(isCoding)
  if (coded.length === 0) return null
  const sandboxed = await openSandboxContext(job)
  try {
    refuseMissingPrograms(sandboxed, coded)
    for (const packet of coded) {
      await sandboxed.versions(programsOf(packet.coding))
      if ((await preparedFor(sandboxed, packet)) !== undefined) continue
      throw new HoldfastError('blocked', {
        message: `No code was run, because a task's dependencies are not installed for this lockfile, toolchain and platform.`,
        remedy: { code: 'prepare-suite', suite },
      })
    }
    return sandboxed
  } catch (error) {
    await sandboxed.sandbox.close()
    throw error
  }
}

/** `work` gets a sandbox only if one of `packets` is a coding task. */
export async function withSandboxContext<T>(
  job: SandboxJob,
  suite: string,
  packets: TaskPacket[],
  work: (sandboxed: SandboxContext) => Promise<T>,
): Promise<T> {
  const sandboxed = await sandboxContextFor(job, suite, packets)
  try {
    return await work(sandboxed as SandboxContext)
  } finally {
    await sandboxed?.sandbox.close()
  }
}

/** `null` if the task needs no preparation, and `undefined` if it lacks one. */
export async function preparedFor(
  sandboxed: SandboxContext,
  packet: CodingPacket,
): Promise<number | null | undefined> {
  if (!packet.coding.prepare) return null
  return findPrepared(
    sandboxed.db,
    preparationKey(packet, await sandboxed.versions(programsOf(packet.coding))),
  )
}

/** Keeps every core busy, with a few more under way so that none waits while a workspace is written. */
export async function onEveryCore<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = []
  const waiting = [...items.entries()].reverse()
  const turn = async (): Promise<void> => {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      results[next[0]] = await work(next[1]).catch((error: unknown) => {
        waiting.length = 0
        throw error
      })
    }
  }
  // All are waited for, so that no work outlives a failure of another's.
  const failure = (await Promise.allSettled(Array.from({ length: CORES + 1 }, turn))).find(
    (each) => each.status === 'rejected',
  )
  if (failure) throw failure.reason
  return results
}
