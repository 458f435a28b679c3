import type { CoreEvent } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { latestEvent } from '../chain/events.ts'
import type { ReadDb, Vault } from '../database/database.ts'
import type { Jobs } from '../jobs/jobs.ts'

const DEFAULT_IDLE_MINUTES = 15
const WATCH_INTERVAL_MS = 500
const LOOKS_PER_RUN_REFRESH = 10

export function idleMinutesOf(db: ReadDb): number {
  return latestEvent(db, 'configured')?.idleMinutes ?? DEFAULT_IDLE_MINUTES
}

/** The vault that is unlocked, if one is, and what lasts only until it is locked again. */
export interface UnlockedVault {
  /** Throws while locked, which is what keeps a locked vault from answering anything. */
  vault(): Vault
  isOpen(): boolean
  /** The suites and tasks that the user has unmasked, and the tasks that were then really shown. */
  revealed: Set<string>
  shown: Set<number>
  begin(vault: Vault): Promise<void>
  end(reason: 'user' | 'idle'): Promise<void>
  touch(): void
}

interface Surroundings {
  clock(): Date
  emit(event: CoreEvent): void
  jobs: Jobs
  /** Whether a window is showing the vault, so that it should refresh, and lock when idle. */
  attended: boolean
}

export function createUnlockedVault({ clock, emit, jobs, attended }: Surroundings): UnlockedVault {
  let open: Vault | null = null
  let watcher: NodeJS.Timeout | undefined
  let lastInput = 0
  let seenVersion = 0
  let looks = 0
  const revealed = new Set<string>()
  const shown = new Set<number>()

  const touch = (): void => {
    lastInput = clock().getTime()
  }

  async function end(reason: 'user' | 'idle'): Promise<void> {
    const closing = open
    // A run may take all night, so a lock that the user didn't ask for clears the screen and lets it go on.
    const cancelled = reason === 'idle' ? 'attended' : 'all'
    if (!closing) return jobs.cancelAll(cancelled)
    open = null
    revealed.clear()
    shown.clear()
    clearInterval(watcher)
    emit({ type: 'vault.locked', reason })
    await jobs.cancelAll(cancelled)
    closing.db.close()
    closing.key.fill(0)
  }

  function watch({ db }: Vault): void {
    let idleMinutes = DEFAULT_IDLE_MINUTES
    try {
      db.reconnect()
      const version = db.value<number>('PRAGMA data_version')
      // Other jobs announce their own end; a run commits all the time, and is shown every few seconds.
      const isQuiet = jobs.busy('attended') || (jobs.busy() && ++looks % LOOKS_PER_RUN_REFRESH !== 0)
      if (version !== seenVersion && !isQuiet) {
        seenVersion = version
        emit({ type: 'vault.changed' })
      }
      idleMinutes = idleMinutesOf(db)
    } catch {
      // A drive that went away is reported by the next call; the idle lock must still come.
    }
    // The wall clock, not a timer, so that time spent asleep counts as idle.
    const idle = idleMinutes > 0 && clock().getTime() - lastInput >= idleMinutes * 60_000
    if (idle && !jobs.busy('attended')) void end('idle')
  }

  return {
    vault() {
      if (!open) throw new HoldfastError('locked', 'The vault is locked. Unlock it first.')
      open.db.reconnect()
      return open
    },
    isOpen: () => open !== null,
    revealed,
    shown,
    async begin(vault) {
      while (open) await end('user')
      open = vault
      seenVersion = vault.db.value<number>('PRAGMA data_version')
      touch()
      if (attended) watcher = setInterval(() => watch(vault), WATCH_INTERVAL_MS).unref()
    },
    end,
    touch,
  }
}
