import { reveal } from '#core/benchmark/holdouts/mask.ts'
import { saveTask } from '#core/benchmark/suites/edit-task.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { findSuite, requireSuite } from '#core/benchmark/tasks/suites.ts'
import { keptCount } from '#core/benchmark/traces/counts.ts'
import type { Context } from '#core/storage/features/context.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'

// The edits that can change how a stored answer scores, each followed by scoring it again.

const rescoreStaleJob = asJob(async () => (await import('./revise.ts')).rescoreStale)

export const revisionFeature = {
  methods: {
    'suites.add': asJob(async () => (await import('./revise.ts')).addAndRescore),
    async 'suites.save'(context, { suite: id, isNew, job, ...fields }) {
      context.write((tx) => {
        if (isNew && findSuite(tx, id))
          throw new HoldfastError('bad-input', `There is already a suite "${id}".`)
        reviseSuite(tx, { ...(isNew ? { id } : requireSuite(tx, id)), ...fields }, [])
      })
      await rescoreIfNeeded(context, id, job)
      return null
    },
    async 'tasks.save'(context, params) {
      const saved = context.write((tx) => saveTask(tx, params))
      // The author has just written it, so there is nothing to hide from them.
      reveal(context, params.suite, params.task)
      if (saved.version > 1) await rescoreIfNeeded(context, params.suite, params.job)
      return saved
    },
  },
  jobs: { rescoreStaleJob },
} satisfies Feature

async function rescoreIfNeeded(
  { db, runJob }: Context,
  suite: string,
  job: string | undefined,
): Promise<void> {
  if (keptCount(db(), suite) > 0) await runJob(rescoreStaleJob, { suite, job })
}
