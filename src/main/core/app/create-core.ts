import { indexInBackground } from '#core/benchmark/search/background.ts'
import { readImage, type StoredImage } from '#core/benchmark/traces/images.ts'
import { toFailure } from '#core/lib/errors/failure.ts'
import { sweepScratch } from '#core/lib/sandbox/scratch.ts'
import { scanInBackground } from '#core/review/findings/background.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Ports } from '#core/storage/features/ports.ts'
import { createUnlockedVault } from '#core/storage/features/unlocked-vault.ts'
import { createJobs } from '#core/storage/jobs/jobs.ts'
import type { CoreEvent } from '#shared/api/events.ts'
import { type MethodName, methods } from '#shared/api/index.ts'
import { HoldfastError, type Result } from '#shared/api/result.ts'
import type { Mistake } from '#shared/api/tasks.ts'
import { CATALOGUE, METHODS } from './features.ts'

/** The core's whole interface. The desktop app, the browser host and the command line only carry calls to it. */
export interface Core {
  /** Never rejects: a failure comes back in the envelope. */
  call(method: string, input: unknown): Promise<Result<unknown>>
  subscribe(listener: (event: CoreEvent) => void): () => void
  /** Images travel beside the calls, as bytes. */
  image(blob: string): StoredImage | null
  /** Answers an `upload.wanted` event; `null` says that the page could not read the file. */
  supplyUpload(request: string, bytes: Uint8Array | null): void
  /** Loads the code of a run ahead of need, such as while the vault's key is being derived. */
  preloadRun(): void
  close(): Promise<void>
}

export function createCore(ports: Ports): Core {
  sweepScratch()
  const listeners = new Set<(event: CoreEvent) => void>()
  const emit = (event: CoreEvent): void => {
    for (const listener of listeners) listener(event)
  }
  const jobs = createJobs(CATALOGUE, ports, emit)
  const unlocked = createUnlockedVault({
    clock: ports.clock,
    emit(event) {
      if (event.type === 'vault.locked') void Promise.all([index.stop(), scanner.stop()])
      if (!index.isEcho(event)) emit(event)
    },
    jobs,
    attended: ports.window !== undefined,
  })
  const index = indexInBackground(
    { ports, unlocked, jobs },
    createJobs(CATALOGUE, ports, () => {}),
  )
  const scanner = scanInBackground(
    { ports, unlocked, jobs },
    createJobs(CATALOGUE, ports, () => {}),
  )
  const context: Context = {
    ports,
    unlocked,
    jobs,
    db: () => unlocked.vault().db,
    write(work) {
      const value = unlocked.vault().db.write(work)
      emit({ type: 'vault.changed' })
      return value
    },
    runJob: (kind, input) => jobs.run(unlocked.vault(), kind, input, input.job),
  }

  return {
    async call(method, input) {
      try {
        return { ok: true, value: await dispatch(context, method, input) }
      } catch (error) {
        return { ok: false, error: toFailure(error) }
      }
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
    image: (blob) => (unlocked.isOpen() ? readImage(context.db(), blob) : null),
    supplyUpload: jobs.supplyUpload,
    // A failure to load is reported when the run itself needs the code.
    preloadRun: () =>
      void setImmediate(() =>
        CATALOGUE.jobs
          .get('runs.execute')
          ?.load()
          .catch(() => {}),
      ),
    async close() {
      await Promise.all([unlocked.end('user'), index.close(), scanner.close()])
    },
  }
}

function dispatch(context: Context, method: string, input: unknown): unknown {
  if (!Object.hasOwn(methods, method)) throw new HoldfastError('bad-input', `There is no method "${method}".`)
  const name = method as MethodName
  const parsed = methods[name].input.safeParse(input ?? {})
  if (!parsed.success) {
    const mistakes = parsed.error.issues.map(
      ({ path, message }): Mistake => ({ field: path.join('.') || name, message }),
    )
    throw new HoldfastError(
      'bad-input',
      mistakes.map(({ field, message }) => `${field}: ${message}`).join('; '),
      mistakes,
    )
  }
  const answer = METHODS[name]
  return 'load' in answer
    ? context.runJob(answer, parsed.data as never)
    : answer(context, parsed.data as never)
}
