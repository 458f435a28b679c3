import type { Db, WriteDb } from '../database/database.ts'
import type { JobKind } from '../jobs/job.ts'
import type { Jobs } from '../jobs/jobs.ts'
import type { Ports } from './ports.ts'
import type { UnlockedVault } from './unlocked-vault.ts'

export interface Context {
  ports: Ports
  unlocked: UnlockedVault
  jobs: Jobs
  db(): Db
  /** Commits, then tells the hosts that the vault changed. */
  write<T>(work: (tx: WriteDb) => T): T
  /** Progress and cancel go by the input's `job`. */
  runJob<Input, Output>(kind: JobKind<Input, Output>, input: Input & { job?: string }): Promise<Output>
}
