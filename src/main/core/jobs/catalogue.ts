import { issueBrief, previewBrief } from '../briefs/issue.ts'
import { checkVault } from '../chain/check.ts'
import { importFiles } from '../importers/import-files.ts'
import type { Job } from './job.ts'

/** The work that could hold the main event loop, and so runs on a worker thread. */
export const catalogue = {
  check: (job: Job, _: object) => job.vault.db.snapshot((db) => checkVault(db, job)),
  import: importFiles,
  previewBrief,
  issueBrief,
}

export type JobName = keyof typeof catalogue
export type JobInput<Name extends JobName> = Parameters<(typeof catalogue)[Name]>[1]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof catalogue)[Name]>>
