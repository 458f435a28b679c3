import { z } from 'zod'
import { findTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { applyToTree, BadPatch } from '#core/lib/patches/patch.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { label } from '#shared/api/method.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { MissingPrograms, onEveryCore, openSandboxContext } from '../coding/sandbox-context.ts'
import { draftCommit, refuseIfNoRoom } from './draft-task.ts'
import { readCommit } from './read-commit.ts'

const row = z.object({
  instance_id: label,
  base_commit: label,
  patch: z.string(),
  test_patch: z.string(),
  problem_statement: z.string().trim().min(1),
})

export type SweBenchRow = z.output<typeof row>

export function sweBenchRowIn(record: unknown): SweBenchRow | undefined {
  return row.safeParse(record).data
}

/** Makes each row a task as if its two patches were a commit. Its tests are found by running them here, as for any commit. */
export async function draftRows(
  job: Job,
  rows: SweBenchRow[],
  { suite, repo, approve, split }: Params<'imports.tasks'>,
): Promise<{ added: number; unchanged: number; warnings: string[] }> {
  if (repo === undefined)
    throw new HoldfastError('bad-input', {
      message: "These are SWE-bench's rows, which need the repository that they are about.",
      remedy: { code: 'name-clone' },
    })
  const { db } = job.vault
  refuseIfNoRoom(db, suite)
  const fresh = rows.filter(({ instance_id }) => !findTask(db, suite, instance_id)?.packet.coding)
  const sandboxed = await openSandboxContext(job)
  let done = 0
  const skipped = await onEveryCore(
    fresh,
    async ({ instance_id: id, base_commit, patch, test_patch, problem_statement: prompt }) => {
      job.progress({ label: 'Trying rows', done: done++, total: fresh.length })
      try {
        const base = await readCommit(resolvePath(repo), base_commit, job.signal, { unchanged: true })
        const commit = { ...base, after: applyToTree(applyToTree(base.before, patch).tree, test_patch).tree }
        const quiet = { ...job, progress: () => job.signal.throwIfAborted() }
        const result = await draftCommit(quiet, sandboxed, commit, {
          suite,
          id,
          prompt,
          split,
          repeats: 2,
          approved: approve ? 'all' : [],
          source: `SWE-bench instance ${id}`,
        })
        if (result.kind === 'drafted') return []
        throw new NotApproved('blocked', {
          message: `Its tests need "${result.preparation.command}", which runs with the network.`,
          remedy: { code: 'approve-install' },
        })
      } catch (error) {
        job.signal.throwIfAborted()
        if (
          error instanceof NotApproved ||
          error instanceof MissingPrograms ||
          !(error instanceof HoldfastError || error instanceof BadPatch)
        )
          throw error
        return `${id} was left out: ${error.message.replace('No task was made. ', '').split('\n')[0]}`
      }
    },
  ).finally(sandboxed.sandbox.close)
  const warnings = skipped.flat()
  if (warnings.length === rows.length)
    throw new HoldfastError('blocked', ['No task was made.', ...warnings.slice(0, 10)].join('\n'))
  return { added: fresh.length - warnings.length, unchanged: rows.length - fresh.length, warnings }
}

class NotApproved extends HoldfastError {}
