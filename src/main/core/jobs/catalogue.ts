import { issueBrief, previewBrief } from '../briefs/issue.ts'
import { checkVault } from '../chain/check.ts'
import { scanFolder } from '../holdouts/scan.ts'
import { importFiles } from '../importers/import-files.ts'
import { scoreSuite } from '../scoring/rescore.ts'
import { discloseTask } from '../seals/disclose.ts'
import { sealSuite } from '../seals/seal.ts'
import { publishSite } from '../site/publish.ts'
import { addSuite } from '../suites/add-suite.ts'
import { checkSuite } from '../suites/check-suite.ts'
import { tryChecks } from '../suites/try-checks.ts'
import type { Job } from './job.ts'

/** The work that could hold the main event loop, and so runs on a worker thread. */
export const catalogue = {
  check: (job: Job, _: object) => job.vault.db.snapshot((db) => checkVault(db, job)),
  import: importFiles,
  previewBrief,
  issueBrief,
  addSuite,
  checkSuite,
  scoreSuite,
  sealSuite,
  discloseTask,
  scanFolder,
  publishSite,
  tryChecks,
}

export type JobName = keyof typeof catalogue
export type JobInput<Name extends JobName> = Parameters<(typeof catalogue)[Name]>[1]
export type JobOutput<Name extends JobName> = Awaited<ReturnType<(typeof catalogue)[Name]>>
