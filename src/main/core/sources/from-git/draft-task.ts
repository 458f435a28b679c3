import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { sealOf } from '#core/benchmark/seals/store.ts'
import { codingSchema } from '#core/benchmark/suites/coding-schema.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { findSuite } from '#core/benchmark/tasks/suites.ts'
import { findTask, requireTask } from '#core/benchmark/tasks/tasks.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { type Tree, textEntry } from '#core/lib/patches/tree.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { prepareBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { Check, TaskFile, TaskPacket } from '#shared/model/task.ts'
import { counted } from '#shared/text/display.ts'
import { noteNamedTests } from '../acceptance/each-task.ts'
import { giveawayIn } from '../acceptance/giveaway.ts'
import { leaksIn } from '../acceptance/leaks.ts'
import { STEP_PREFIX } from '../coding/command-steps.ts'
import { type LoadedCodingTask, programsOf } from '../coding/loaded-task.ts'
import { prepareKit } from '../coding/prepare.ts'
import { openSandboxContext, refuseMissingPrograms } from '../coding/sandbox-context.ts'
import { manifestOf, preparationOf } from './manifest.ts'
import { type Commit, readCommit } from './read-commit.ts'
import { type CountedTests, runBothSides } from './run-sides.ts'
import { secretsIn } from './secrets.ts'
import { MORE_TESTS, separate } from './separate.ts'
import { commandsFor } from './test-command.ts'

type Request = Params<'tasks.fromGit'>

const LITTER = ['__pycache__/', '.pytest_cache/', '.coverage', '/coverage/', 'node_modules/']
const TRAILER = /^([\w-]+-by|change-id|cc):.*$|^\(cherry picked from .*$/gim

/** Drafts a repository task from a commit that fixes something. No task is stored unless a test shows the fix. */
export async function draftTask(job: Job, request: Request): Promise<Output<'tasks.fromGit'>> {
  const { db } = job.vault
  job.progress({ label: 'Reading the commit', done: 0, total: 0 })
  const commit = await readCommit(resolvePath(request.repo), request.commit, job.signal)
  const id = request.task?.normalize() ?? `fix-${commit.hash.slice(0, 8)}`
  refuseIfNoRoom(db, request.suite, id)
  const { codingTask, patch, contents, warnings } = kitFrom(commit, request)

  const sandboxed = await openSandboxContext(job)
  let tests: CountedTests
  try {
    const { coding } = codingTask
    refuseMissingPrograms(sandboxed, [{ ...codingTask.packet, coding }])
    const step =
      coding.prepare && (await prepareKit(job, sandboxed, codingTask, coding.prepare, request.approved))
    if (step && !step.prepared) return { kind: 'needs-approval', preparation: { ...step, tasks: [id] } }
    tests = await runBothSides(job, sandboxed, codingTask, patch, request.repeats)
  } finally {
    await sandboxed.sandbox.close()
  }

  const packet = { ...codingTask.packet, ...checksFor(tests) }
  const blobs = [...contents.values()].map(({ content }) => prepareBlob(content))
  db.write((tx) => {
    refuseIfNoRoom(tx, request.suite, id)
    const suite = findSuite(tx, request.suite) ?? { id: request.suite, title: request.suite, version: '1' }
    reviseSuite(tx, suite, [{ id, packet, blobs }])
    noteNamedTests(tx, requireTask(tx, suite.id, id))
  })
  const { turnGreen, stayGreen, flaky } = tests
  return {
    kind: 'drafted',
    suite: request.suite,
    task: id,
    turnGreen,
    stayGreen,
    flaky,
    warnings: [
      ...secretsIn(codingTask.repo),
      giveawayIn(packet.prompt ?? '', patch, codingTask.repo),
      ...leaksIn({ ...codingTask, packet }),
      request.prompt === undefined &&
        "The prompt is the commit's message, which may give the fix away. Rewrite it to tell only what is wrong.",
      ...testWarnings(tests),
      ...commit.warnings,
      ...warnings,
    ].filter((each) => typeof each === 'string'),
  }
}

function refuseIfNoRoom(db: ReadDb, suite: string, id: string): void {
  const version = findSuite(db, suite)?.version
  if (version !== undefined && sealOf(db, suite, version))
    throw new HoldfastError(
      'bad-input',
      `Version ${version} of ${suite} is sealed. Give the suite a new version first.`,
    )
  if (findTask(db, suite, id))
    throw new HoldfastError('bad-input', `The suite ${suite} already has a task "${id}". Choose another id.`)
}

function kitFrom(
  commit: Commit,
  request: Request,
): { codingTask: LoadedCodingTask<RepositoryTask>; patch: string; contents: Tree; warnings: string[] } {
  const commands = commandsFor(request.test, manifestOf(commit.after).scripts, request.report)
  const bare = codingSchema.parse({
    kind: 'repository',
    ...commands,
    protect: MORE_TESTS,
    ignore: LITTER,
    toolchain: commit.after.has('package.json') ? ['node'] : [],
    limits: { seconds: request.seconds },
  }) as RepositoryTask
  const { repo, hidden, patch, deliver, warnings } = separate(commit, bare)
  const coding = { ...bare, deliver, prepare: preparationOf(repo, request.prepare) }
  if (coding.prepare?.inputs.length === 1)
    warnings.push('There is no lockfile, so another vault may install other versions of the dependencies.')
  const under = (folder: string, tree: Tree): Tree =>
    new Map([...tree].map(([path, each]) => [folder + path, each]))
  const contents: Tree = new Map([
    ...under('hidden/', hidden),
    ...under('repo/', repo),
    ['solution.patch', textEntry(patch)],
  ])
  const files = [...contents].map(
    ([path, { content, executable }]): TaskFile => ({
      path,
      sha256: sha256(content),
      bytes: content.length,
      input: path.startsWith('repo/'),
      ...(executable && { executable }),
    }),
  )
  const prompt = request.prompt ?? (commit.message.replace(TRAILER, '').trim() || 'Say here what is wrong.')
  const title = (prompt.split('\n')[0] as string)
    .replace(/\p{Cc}/gu, ' ')
    .slice(0, 100)
    .toWellFormed()
    .trim()
  const packet = { split: 'holdout', title, prompt, source: `Commit ${commit.hash}`, files, coding } as const
  const codingTask = {
    packet,
    coding,
    repo,
    hidden,
    reference: new Map(),
    programs: programsOf(coding),
    solution: patch,
  }
  return { codingTask, patch, contents, warnings }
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
      `${some(unloaded)} did not run at all before the fix. If they use a name that the fix adds, the prompt must give it.`,
    bystanders.length > 0 &&
      `Left out, since only the loading of their file needs the fix: ${some(bystanders)}.`,
    flaky.length > 0 && `Left out as flaky: ${some(flaky)}.`,
    red.length > 0 && `Left out as failing or skipped with the fix: ${some(red)}.`,
    stayGreen.length === 0 &&
      'No test passes both before and after the fix, so none guards against a regression.',
  ]
}
