import { resolvePath } from '#core/lib/files/paths.ts'
import type { Db } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { SuiteAdded } from '#shared/api/suites.ts'
import { readThresholds } from '#shared/model/controls.ts'
import { counted } from '#shared/text/display.ts'
import { unsealingWarnings } from '../tasks/states.ts'
import { findSuite, type SuiteDefinition } from '../tasks/suites.ts'
import { underDecisions } from './decisions.ts'
import { readSuiteFolder } from './folder/read-folder.ts'
import { reviseSuite, type WrittenTask } from './revise.ts'
import { underRollovers } from './rollovers.ts'

/** Adds or updates a suite from its folder, wholly or not at all. */
export function addSuite(job: Job, { path }: Params<'suites.add'>): SuiteAdded {
  const { db } = job.vault
  const { suite, tasks } = readSuiteFolder(
    resolvePath(path).replace(/[\\/]suite\.ya?ml$/, ''),
    job,
    (id) => findSuite(db, id) !== undefined,
  )
  // A folder that says nothing of thresholds leaves those that were set in the vault.
  const controls = suite.controls ?? findSuite(db, suite.id)?.controls
  const added = addTasks(db, { ...suite, controls }, tasks)
  const absent =
    db.value<number>('SELECT count(*) FROM current_tasks WHERE suite = ?', suite.id) - tasks.length
  return {
    ...added,
    warnings: [
      ...added.warnings,
      ...readThresholds(controls).warnings,
      ...(absent > 0 ? [`Kept ${counted(absent, 'task')} that the suite has and the folder lacks.`] : []),
    ],
  }
}

export function addTasks(db: Db, suite: SuiteDefinition, tasks: WrittenTask[]): SuiteAdded {
  const decided = tasks.map((task) => underDecisions(db, suite.id, task))
  const { added, changed, madePublic } = db.write((tx) =>
    reviseSuite(tx, suite, decided.map(({ task }) => task).map(underRollovers(tx, suite.id))),
  )
  return {
    suite: suite.id,
    version: suite.version,
    added: added.length,
    changed: changed.length,
    unchanged: tasks.length - added.length - changed.length,
    warnings: [
      ...madePublic.map((id) => `The holdout ${id} is now public, and its text may leave the vault.`),
      ...unsealingWarnings(db, suite.id, madePublic),
      ...decided.flatMap(({ warnings }) => warnings),
    ],
  }
}
