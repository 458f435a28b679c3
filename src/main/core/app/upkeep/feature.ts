import { erasureOf } from '#core/benchmark/traces/erasures.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { toFailure } from '#core/lib/errors/failure.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { latestEvent } from '#core/storage/chain/events.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { automaticBackups } from '#core/storage/vault/automatic-backups.ts'
import { readManifest } from '#core/storage/vault/backup-folder.ts'
import { readKeys } from '#core/storage/vault/key-file.ts'
import { syncServiceOf } from '#core/storage/vault/sync-service.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { restoreBackup } from './restore.ts'

const checkJob = asJob(async () => (await import('./check-vault.ts')).checkVault)

export const upkeepFeature = {
  methods: {
    'vault.check': checkJob,

    'vault.backUp': asJob(async () => (await import('./back-up.ts')).backUp),

    'vault.backups': ({ db, unlocked }) => ({
      last: latestEvent(db(), 'backed-up') ?? null,
      automatic: automaticBackups(unlocked.vault().folder),
    }),

    'vault.peekBackup': (_, { backup }) => ({
      createdAt: readManifest(resolvePath(backup)).createdAt,
      protected: readKeys(resolvePath(backup)).kind === 'wrapped',
    }),

    async 'vault.restore'({ jobs, ports }, params) {
      const { folder, key, ...made } = await jobs.attend(params.job, (reporter) =>
        restoreBackup(params, ports.clock, reporter),
      )
      try {
        const check = await jobs.run({ folder, key }, checkJob, { briefs: [] }, params.job)
        return { vault: folder, ...made, syncedBy: syncServiceOf(folder), check }
      } catch (error) {
        const { code, message } = toFailure(error)
        throw new HoldfastError(code, `The vault was restored to ${folder}, but not checked. ${message}`)
      } finally {
        key.fill(0)
      }
    },

    'traces.erase': asJob(async () => (await import('./erase.ts')).eraseTraces),

    'traces.erasure': ({ db }, { traceId }) => erasureOf(db(), requireTrace(db(), traceId).ref),
  },
} satisfies Feature
