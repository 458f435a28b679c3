import type { ReadDb } from '#core/storage/database/database.ts'
import type { Context } from '#core/storage/features/context.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Jobs } from '#core/storage/jobs/jobs.ts'
import type { CoreEvent } from '#shared/api/events.ts'
import { lastLink, reachedOf, textLinksAfter } from './backlog.ts'

const LOOK_INTERVAL_MS = 2000
// A few new notes are quicker for a search to index than a thread is to start.
const WORTH_A_THREAD = 200

export const indexSearchJob = asJob(async () => (await import('./catch-up.ts')).catchUp)

export interface BackgroundIndex {
  /** Whether an event only tells of the index's own commits, for which no screen need refresh. */
  isEcho(event: CoreEvent): boolean
  /** Resolves once its worker has let go of the vault. */
  stop(): Promise<void>
  close(): Promise<void>
}

/**
 * Keeps the index up with imports and runs while a window is open.
 * It runs on `own`, because a job among the user's `jobs` would hold off the idle lock.
 */
export function indexInBackground(
  { ports, unlocked, jobs }: Pick<Context, 'ports' | 'unlocked' | 'jobs'>,
  own: Jobs,
): BackgroundIndex {
  let triedAt = 0
  let announced = 0

  function look(): void {
    if (!unlocked.isOpen() || own.busy() || jobs.busy()) return
    const vault = unlocked.vault()
    const last = lastLink(vault.db)
    if (last === triedAt) return
    triedAt = last
    if (!isFarBehind(vault.db)) return
    announced = last
    // A failure is left for the next search, which does the same work and reports it.
    own.run(vault, indexSearchJob, { inBackground: true }).catch(() => {})
  }
  const timer = ports.window && setInterval(() => attempt(look), LOOK_INTERVAL_MS).unref()

  return {
    isEcho(event) {
      if (event.type !== 'vault.changed' || !own.busy()) return false
      const before = announced
      announced = attempt(() => lastLink(unlocked.vault().db)) ?? -1
      return announced === before
    },
    stop() {
      triedAt = 0
      return own.cancelAll()
    },
    close() {
      clearInterval(timer)
      return own.cancelAll()
    },
  }
}

function isFarBehind(db: ReadDb): boolean {
  const { link, step } = reachedOf(db)
  const behind = textLinksAfter(db, link, WORTH_A_THREAD)
  const isImported = ({ kind, subject }: (typeof behind)[number]): boolean =>
    kind === 'trace' && db.get('SELECT 1 FROM parts WHERE ref = ? AND import_ref != 0', subject) !== undefined
  return step > 0 || behind.length === WORTH_A_THREAD || behind.some(isImported)
}

/** A drive that went away is reported by the next call. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
