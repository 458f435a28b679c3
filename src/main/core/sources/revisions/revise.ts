import { rescore } from '#core/benchmark/scoring/rescore.ts'
import { staleTraces } from '#core/benchmark/scoring/stored.ts'
import { addSuite } from '#core/benchmark/suites/add-suite.ts'
import { earlierTraceCount } from '#core/benchmark/tasks/answered.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { SuiteAdded } from '#shared/api/suites.ts'
import { counted, sentences } from '#shared/text/display.ts'
import { gradeStored } from '../coding/grade-stored.ts'

export async function addAndRescore(job: Job, params: Params<'suites.add'>): Promise<SuiteAdded> {
  const added = addSuite(job, params)
  return { ...added, warnings: [...added.warnings, ...(await afterRevising(job, added))] }
}

/** Scores the stored answers again, and says what the change has done to the suite's results. */
export async function afterRevising(
  job: Job,
  { suite, changed }: Pick<SuiteAdded, 'suite' | 'changed'>,
): Promise<string[]> {
  const earlier = changed > 0 ? earlierTraceCount(job.vault.db, suite) : 0
  return [
    ...(await rescoreStale(job, { suite })),
    ...(earlier > 0
      ? [
          `${counted(earlier, 'trace')} answered an earlier prompt, files or budget, and ${earlier === 1 ? 'is' : 'are'} in no figure.`,
        ]
      : []),
  ]
}

/** The edit stands whatever becomes of this. A trace that is not scored again has no result until it is. */
export async function rescoreStale(job: Job, { suite: id }: { suite: string }): Promise<string[]> {
  const { db } = job.vault
  const suite = requireSuite(db, id)
  const stale = staleTraces(db, suite)
  if (stale.length === 0) return []
  const { errors } = await gradeStored(job, id, stale).catch((error: unknown) => {
    if (!(error instanceof HoldfastError) || error.code === 'cancelled') throw error
    return { errors: [error.message] }
  })
  const { skipped } = rescore(job, suite, stale)
  return [
    sentences(
      skipped < stale.length &&
        `Scored ${counted(stale.length - skipped, 'stored answer')} again with the changed checks.`,
      skipped > 0 &&
        `${counted(skipped, 'trace')} could not be scored again, and ${skipped === 1 ? 'has' : 'have'} no result.`,
      errors[0],
    ),
  ]
}
