import { lastLink } from '#core/benchmark/search/backlog.ts'
import type { ScanScope } from '#core/benchmark/traces/scans.ts'
import type { Context } from '#core/storage/features/context.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import type { Jobs } from '#core/storage/jobs/jobs.ts'

const LOOK_INTERVAL_MS = 2000

export const scanTracesJob = asJob(async () => (await import('./scan.ts')).scanTraces)

/** For work on the main thread whose answer findings could change. */
export async function scanIfDue(context: Context, scope: ScanScope & { job?: string }): Promise<void> {
  const { isScanDue } = await import('./scan.ts')
  if (isScanDue(context.db(), scope)) await context.runJob(scanTracesJob, scope)
}

/** Scans new traces while a window is open. It runs on `own`, because a job among the user's would hold off the idle lock. */
export function scanInBackground(
  { ports, unlocked, jobs }: Pick<Context, 'ports' | 'unlocked' | 'jobs'>,
  own: Jobs,
): { stop(): Promise<void>; close(): Promise<void> } {
  let triedAt = -1
  async function look(): Promise<void> {
    const { isScanDue } = await import('./scan.ts')
    if (!unlocked.isOpen() || own.busy() || jobs.busy()) return
    const vault = unlocked.vault()
    if (lastLink(vault.db) === triedAt) return
    triedAt = lastLink(vault.db)
    if (isScanDue(vault.db, {})) await own.run(vault, scanTracesJob, {})
  }
  // A failure is left for the next leaderboard or list of findings, which does the same work and reports it.
  const timer = ports.window && setInterval(() => look().catch(() => {}), LOOK_INTERVAL_MS).unref()
  return {
    stop() {
      triedAt = -1
      return own.cancelAll()
    },
    close() {
      clearInterval(timer)
      return own.cancelAll()
    },
  }
}
