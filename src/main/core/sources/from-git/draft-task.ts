import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { sealOf } from '#core/benchmark/seals/store.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { underRubric } from '#core/benchmark/tasks/drafted.ts'
import { findSuite } from '#core/benchmark/tasks/suites.ts'
import { storeBlobs } from '#core/benchmark/tasks/task-files.ts'
import { findTask, requireTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Check, Split, TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import { noteNamedTests } from '../acceptance/each-task.ts'
import { giveawayIn } from '../acceptance/giveaway.ts'
import { leaksIn } from '../acceptance/leaks.ts'
import { STEP_PREFIX } from '../coding/command-steps.ts'
import { prepareTask } from '../coding/prepare.ts'
import { openSandboxContext, refuseMissingPrograms, type SandboxContext } from '../coding/sandbox-context.ts'
import { planTask, type Settings } from './plan-task.ts'
import { type Commit, readCommit } from './read-commit.ts'
import { type CountedTests, runBothSides } from './run-sides.ts'
import { secretsIn } from './secrets.ts'
/** Drafts a repository task from a commit that fixes something. No task is stored unless a test shows the fix. */
export async function draftTask(
  job: Job,
  request: Params<'tasks.fromGit'>,
): Promise<Output<'tasks.fromGit'>> {
  job.progress({ label: 'Reading the commit', done: 0, total: 0 })
  const commit = await readCommit(resolvePath(request.repo), request.commit, job.signal)
  const id = request.task?.normalize() ?? idOfCommit(commit.hash)
  refuseIfNoRoom(job.vault.db, request.suite, id)
  const sandboxed = await openSandboxContext(job)
  return draftCommit(job, sandboxed, commit, { ...request, id }).finally(sandboxed.sandbox.close)
}

export function idOfCommit(hash: string): string {
  return `fix-${hash.slice(0, 8)}`
}

type Drafted = Extract<Output<'tasks.fromGit'>, { kind: 'drafted' }>

export interface DraftRequest extends Settings {
  suite: string
  id: string
  repeats: number
  approved: string[] | 'all'
  split?: Split
  /** In place of the commit. */
  source?: string
  /** Whether to store no task that `suite check` would fail. */
  onlyIfSound?: boolean
  /** In the transaction that stores the task. */
  onStored?(tx: WriteDb, drafted: Drafted): void
}

export async function draftCommit(
  job: Job,
  sandboxed: SandboxContext,
  commit: Commit,
  request: DraftRequest,
): Promise<Output<'tasks.fromGit'>> {
  const { db } = job.vault
  const { id } = request
  const { codingTask, contents, warnings } = planTask(commit, request)
  const { coding, solution } = codingTask
  refuseMissingPrograms(sandboxed, [{ ...codingTask.packet, coding }])
  const step =
    coding.prepare && (await prepareTask(job, sandboxed, codingTask, coding.prepare, request.approved))
  if (step && !step.prepared) return { kind: 'needs-approval', preparation: { ...step, tasks: [id] } }
  const tests = await runBothSides(job, sandboxed, codingTask, solution, request.repeats)

  const packet = {
    ...codingTask.packet,
    split: request.split ?? 'holdout',
    source: request.source ?? codingTask.packet.source,
    ...checksFor(tests),
  }
  const leaks = leaksIn({ ...codingTask, packet })
  if (request.onlyIfSound && leaks.length > 0)
    throw new HoldfastError('blocked', `No task was made. ${leaks[0]}`)
  const { turnGreen, stayGreen, flaky } = tests
  const drafted: Drafted = {
    kind: 'drafted',
    suite: request.suite,
    task: id,
    turnGreen,
    stayGreen,
    flaky,
    warnings: [
      ...secretsIn(codingTask.repo),
      giveawayIn(packet.prompt ?? '', solution, codingTask.repo),
      ...leaks,
      request.prompt === undefined &&
        "The prompt is the commit's message, which may give the fix away. Rewrite it to tell only what is wrong.",
      ...testWarnings(tests),
      ...commit.warnings,
      ...warnings,
    ].filter((each) => typeof each === 'string'),
  }
  storeBlobs(
    db,
    contents.values().map(({ content }) => content),
  )
  db.write((tx) => {
    refuseIfNoRoom(tx, request.suite, id)
    const suite = findSuite(tx, request.suite) ?? { id: request.suite, title: request.suite, version: '1' }
    reviseSuite(tx, suite, [{ id, packet: underRubric(packet, suite.rubric), blobs: [] }])
    noteNamedTests(tx, requireTask(tx, suite.id, id))
    request.onStored?.(tx, drafted)
  })
  return drafted
}

export function refuseIfNoRoom(db: ReadDb, suite: string, id?: string): void {
  const version = findSuite(db, suite)?.version
  if (version !== undefined && sealOf(db, suite, version))
    throw new HoldfastError(
      'bad-input',
      `Version ${version} of ${suite} is sealed. Give the suite a new version first.`,
    )
  if (id !== undefined && findTask(db, suite, id))
    throw new HoldfastError('bad-input', `The suite ${suite} already has a task "${id}". Choose another id.`)
}

/** Only a fix earns points. A lint or build step that passed before has a check of its own, and holds up no pass. */
function checksFor({ turnGreen, stayGreen }: CountedTests): Pick<TaskPacket, 'checks' | 'passMark'> {
  const { steps = [], tests = [] } = Object.groupBy(stayGreen, (name) =>
    name.startsWith(STEP_PREFIX) ? 'steps' : 'tests',
  )
  const staying = { type: 'tests', expect: 'stay-green', credit: 'all-or-nothing' }
  const checks: Check[] = [
    { type: 'tests', id: 'turn-green', expect: 'turn-green', credit: 'unlocks', names: turnGreen, weight: 3 },
    ...(tests.length > 0 ? [{ ...staying, id: 'stay-green', names: tests, weight: 1 }] : []),
    ...steps.map((name, index) => ({
      ...staying,
      id: `step-${index + 1}`,
      names: [name],
      required: false,
      weight: 0.3 / steps.length,
    })),
  ]
  return steps.length > 0 ? { checks, passMark: 90 } : { checks }
}

function testWarnings({ flaky, red, unloaded, bystanders, stayGreen }: CountedTests): (string | false)[] {
  const some = (names: string[]): string => `${counted(names.length, 'test')} (${someOf(names)})`
  return [
    unloaded.length > 0 &&
      `${some(unloaded)} did not run at all before the fix, so check that the prompt gives every name that they need.`,
    bystanders.length > 0 &&
      `Left out, since only the loading of their file needs the fix: ${some(bystanders)}.`,
    flaky.length > 0 && `Left out as flaky: ${some(flaky)}.`,
    red.length > 0 && `Left out as failing or skipped with the fix: ${some(red)}.`,
    stayGreen.length === 0 &&
      'No test passes both before and after the fix, so none guards against a regression.',
  ]
}
