import { findTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { matching } from '#core/lib/patches/tree.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import { VERSION } from '#core/lib/version.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { MinedTask, PreparationStep } from '#shared/api/coding.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { counted } from '#shared/text/display.ts'
import { isTestPath } from '../coding/protected.ts'
import { MissingPrograms, onEveryCore, openSandboxContext } from '../coding/sandbox-context.ts'
import { draftCommit, idOfCommit, refuseIfNoRoom } from './draft-task.ts'
import { type Git, openRepository } from './git.ts'
import { keepOutcome, type MinedOutcome, outcomeOf, taskOfCommit } from './mined-commits.ts'
import { readCommit } from './read-commit.ts'
import { MORE_TESTS } from './separate.ts'

const SOURCE = /\.(py|pyx|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|scala|groovy|rb|php|sh|c|cc|cpp|h|cs|swift)$/
const isOtherTest = matching(MORE_TESTS)
const isTooling = matching([
  'docs/',
  'examples/',
  'benches/',
  '/scripts/',
  '.github/',
  '*.config.*',
  'conftest.py',
  'setup.py',
  'noxfile.py',
])

/** Tries each commit that changes both source and tests, newest first, and keeps those that make valid tasks. */
export async function mineHistory(job: Job, request: Params<'tasks.mine'>): Promise<Output<'tasks.mine'>> {
  const { db } = job.vault
  const { suite, limit = Number.POSITIVE_INFINITY, test, report, prepare, seconds } = request
  const folder = resolvePath(request.repo)
  refuseIfNoRoom(db, suite)
  job.progress({ label: 'Reading the history', done: 0, total: 0 })
  const candidates = await candidatesIn(await openRepository(folder, job.signal), request.since)
  const settings = JSON.stringify([test, report, prepare, seconds, VERSION])
  const outcomes = new Map<string, MinedOutcome>()
  const tasks = (): MinedTask[] =>
    candidates
      .flatMap((hash) => [outcomes.get(hash)].filter((each) => each !== undefined && 'task' in each))
      .map(({ warnings: _, ...task }) => task)
  let due: PreparationStep | undefined

  const sandboxed = await openSandboxContext(job)
  const tryCommit = async (hash: string): Promise<MinedOutcome | undefined> => {
    if (taskOfCommit(db, suite, hash) ?? findTask(db, suite, idOfCommit(hash)))
      return { reason: 'The suite has a task from it already.' }
    try {
      const commit = await readCommit(folder, hash, job.signal)
      const quiet = { ...job, progress: () => job.signal.throwIfAborted() }
      const result = await draftCommit(quiet, sandboxed, commit, {
        ...request,
        id: idOfCommit(hash),
        approved: request.approve ? 'all' : [],
        onlyIfSound: true,
        onStored: (tx, { task, turnGreen, stayGreen, warnings }) =>
          keepOutcome(tx, suite, hash, settings, { task, commit: hash, turnGreen, stayGreen, warnings }),
      })
      if (result.kind === 'drafted') return outcomeOf(db, suite, hash, settings)
      due ??= result.preparation
      return undefined
    } catch (error) {
      job.signal.throwIfAborted()
      if (!(error instanceof HoldfastError) || error instanceof MissingPrograms || error.code === 'cancelled')
        throw error
      if (error.problems?.some(({ remedy }) => remedy?.code === 'go-online')) throw error
      const outcome = { reason: error.message.replace('No task was made. ', '') }
      // A failed installation or sandbox may work next time.
      if (error.code === 'blocked' && !(error instanceof SandboxFault))
        db.write((tx) => keepOutcome(tx, suite, hash, settings, outcome))
      return outcome
    }
  }

  try {
    // No more are tried at once than the limit still has room for, so that the same commits make the tasks each time.
    for (let next = 0; next < candidates.length && !due && tasks().length < limit; ) {
      const batch = candidates.slice(next, next + Math.min(candidates.length, limit - tasks().length))
      next += batch.length
      await onEveryCore(batch, async (hash) => {
        job.progress({
          label: `Trying commits: ${counted(tasks().length, 'task')} so far`,
          done: outcomes.size,
          total: candidates.length,
        })
        const outcome = outcomeOf(db, suite, hash, settings) ?? (due ? undefined : await tryCommit(hash))
        if (outcome) outcomes.set(hash, outcome)
      })
    }
  } catch (error) {
    if (job.signal.aborted)
      throw new HoldfastError(
        'cancelled',
        `Stopped with ${counted(tasks().length, 'task')} made. Mine again to go on from here.`,
      )
    throw error
  } finally {
    await sandboxed.sandbox.close()
  }
  if (due) return { kind: 'needs-approval', preparation: due }
  const skipped = candidates.flatMap((commit) =>
    [outcomes.get(commit)]
      .filter((each) => each !== undefined && 'reason' in each)
      .map(({ reason }) => ({ commit, reason })),
  )
  return { kind: 'mined', suite, candidates: outcomes.size, tasks: tasks(), skipped }
}

async function candidatesIn(git: Git, since: string | undefined): Promise<string[]> {
  const log = await git([
    'log',
    '--no-merges',
    '--min-parents=1',
    '--no-renames',
    '--relative',
    '--name-only',
    '-z',
    '--format=%x01%H %ct',
    'HEAD',
    '--',
    '.',
  ])
  const earliest = since === undefined ? 0 : Date.parse(since) / 1000
  return String(log)
    .split('\x01')
    .flatMap((entry) => {
      const [head = '', ...paths] = entry.split(/\0\n?/)
      const [hash = '', time] = head.split(' ')
      const { tests = [], others = [] } = Object.groupBy(paths.filter(Boolean), (path) =>
        isTestPath(path) || isOtherTest(path) ? 'tests' : 'others',
      )
      return Number(time) >= earliest &&
        tests.length > 0 &&
        others.some((path) => SOURCE.test(path) && !isTooling(path))
        ? hash
        : []
    })
}
