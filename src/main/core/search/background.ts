import type { CoreEvent } from '#shared/events.ts'
import type { Context } from '../context.ts'
import { createJobs } from '../jobs/jobs.ts'
import type { ReadDb } from '../vault/database.ts'
import { lastLink, reachedOf, textLinksAfter } from './backlog.ts'

const LOOK_INTERVAL_MS = 2000
// A few new notes are quicker for a search to index than a thread is to start.
const WORTH_A_THREAD = 200

export interface BackgroundIndex {
  /** Whether an event only tells of the index's own commits, for which no screen need refresh. */
  isEcho(event: CoreEvent): boolean
  /** Resolves once its worker has let go of the vault. */
  stop(): Promise<void>
  close(): Promise<void>
}

/** Keeps the index up with imports and runs while a window is open. */
export function indexInBackground({
  ports,
  sitting,
  jobs,
}: Pick<Context, 'ports' | 'sitting' | 'jobs'>): BackgroundIndex {
  // Jobs of its own, since the sitting's would hold off the idle lock.
  const own = createJobs(ports, () => {})
  let [triedAt, announced] = [0, 0]

  function look(): void {
    if (!sitting.isOpen() || own.busy() || jobs.busy()) return
    const vault = sitting.vault()
    const last = lastLink(vault.db)
    if (last === triedAt) return
    triedAt = last
    if (!isFarBehind(vault.db)) return
    announced = last
    // A failure is left for the next search, which does the same work and reports it.
    own.run(vault, 'indexSearch', { inBackground: true }).catch(() => {})
  }
  const timer = ports.window && setInterval(() => attempt(look), LOOK_INTERVAL_MS).unref()

  return {
    isEcho(event) {
      if (event.type !== 'vault.changed' || !own.busy()) return false
      const before = announced
      announced = attempt(() => lastLink(sitting.vault().db)) ?? -1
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
