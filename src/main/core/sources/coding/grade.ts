import { forbiddenImports } from '#core/benchmark/tasks/allowed-imports.ts'
import { type CodingPacket, gradingDigest, testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { type Applied, applyToTree, BadPatch } from '#core/lib/patches/patch.ts'
import { isWithin, type Tree } from '#core/lib/patches/tree.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { type TestStatus, testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Grading, TestResult } from '#shared/model/playback.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { TestGroup } from '#shared/model/trace.ts'
import { sentences } from '#shared/text/display.ts'
import { STEP_PREFIX } from './command-steps.ts'
import type { LoadedCodingTask } from './loaded-task.ts'
import { DROPPED_AS, protectionOf } from './protected.ts'
import { runCases } from './reconstruction/run-cases.ts'
import { runTests, type TestRun } from './run-tests.ts'
import type { SandboxContext } from './sandbox-context.ts'
import { shortened } from './shorten.ts'
import { pathsIn } from './solutions.ts'
import type { ControlOutcome } from './tampering/controls.ts'
import { findTampering } from './tampering/find-tampering.ts'
import { shadowsOfRunner } from './tampering/shadows.ts'

const LOG_LINES = 4000
export const DOES_NOT_APPLY = 'The patch does not apply.'

type Tested = TestRun & ControlOutcome

const NO_CONTROLS = { planted: 0, passed: 0, silent: 0 }

/** The one way that code is graded, whether a run, an import or the task's author wrote it. */
export async function gradePatch(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
  elsewhere = false,
): Promise<Grading> {
  const against = gradingDigest(codingTask.packet as CodingPacket)
  try {
    const applied = await treeToGrade(sandboxed, codingTask, patch)
    const tested = await testUnderControls(sandboxed, codingTask, patch, applied.tree, elsewhere)
    const tampering =
      codingTask.coding.kind === 'reconstruction' ? [] : findTampering(codingTask, patch, applied)
    const voided = whyVoid(codingTask, tested)
    const gate = voided ? null : await failedGate(sandboxed, codingTask, tested.results)
    if (tested.passed > 0) tampering.push({ path: null, quote: '', cause: CONTROL_PASSED })
    return {
      against,
      results: voided || gate ? tested.results.map(({ name }) => ({ name, passed: false })) : tested.results,
      log: shortened(tested.log, LOG_LINES),
      dropped: [...applied.dropped.keys()],
      droppedBecause: applied.dropped.size > 0 ? [...applied.dropped.values()] : undefined,
      obstacle: voided
        ? sentences(tested.obstacle, `The grading is void. ${voided}`)
        : (gate ?? tested.obstacle),
      controls: tested.planted,
      isVoid: voided ? true : undefined,
      tampering: tampering.length > 0 ? tampering : undefined,
    }
  } catch (error) {
    if (!(error instanceof BadPatch)) throw error
    return { against, results: [], log: '', dropped: [], obstacle: `${DOES_NOT_APPLY} ${error.message}` }
  }
}

export async function treeToGrade(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
): Promise<Applied> {
  const { coding, repo, hidden, solution = '' } = codingTask
  if (coding.kind === 'phased')
    return applyToTree(repo, patch, (path) =>
      path === coding.file ? undefined : `only ${coding.file} is graded`,
    )
  // Its cases run outside the workspace, so there is no test or runner in it to protect.
  if (coding.kind === 'reconstruction')
    return applyToTree(repo, patch, (path) =>
      isWithin(path, coding.prepare?.outputs) ? DROPPED_AS.installed : undefined,
    )
  const shadows = await shadowsOfRunner(sandboxed, codingTask, pathsIn(patch))
  const protection = protectionOf(coding, repo, hidden, pathsIn(solution))
  return applyToTree(
    repo,
    patch,
    (path) => protection(path) ?? (shadows(path) ? DROPPED_AS.shadow : undefined),
  )
}

async function test(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  tree: Tree,
  elsewhere: boolean,
  withControls: boolean,
): Promise<Tested> {
  const { coding } = codingTask
  if (coding.kind === 'reconstruction')
    return { ...NO_CONTROLS, ...(await runCases(sandboxed, { ...codingTask, coding }, tree, elsewhere)) }
  const forbidden =
    coding.kind === 'phased' ? forbiddenImports(coding, String(tree.get(coding.file)?.content ?? '')) : []
  if (forbidden.length > 0)
    return {
      ...NO_CONTROLS,
      results: [],
      log: '',
      obstacle: `It was not run, because it imports what is not allowed: ${forbidden.join(', ')}.`,
    }
  return runTests(sandboxed, { ...codingTask, coding }, tree, { elsewhere, withControls })
}

/** Where a grading looks amiss, the reference solution shows whether the task's command can bear controls at all. */
async function testUnderControls(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
  tree: Tree,
  elsewhere: boolean,
): Promise<Tested> {
  const tested = await test(sandboxed, codingTask, tree, elsewhere, true)
  if (tested.planted === 0 || isInOrder(codingTask, tested)) {
    if (patch === codingTask.solution) void sandboxed.once(keyOf('controls', codingTask), async () => true)
    return tested
  }
  const bearsControls = await sandboxed.once(keyOf('controls', codingTask), async () => {
    // Without a reference solution, the snapshot shows whether controls report.
    const { solution } = codingTask
    const trial =
      patch === (solution ?? '') ? tested : await testOwn(sandboxed, codingTask, solution ?? '', true)
    return solution === undefined ? trial.passed + trial.silent === 0 : isInOrder(codingTask, trial)
  })
  return bearsControls ? tested : test(sandboxed, codingTask, tree, elsewhere, false)
}

function keyOf(question: string, { packet, solution = '' }: LoadedCodingTask): string {
  return `${question} ${gradingDigest(packet as CodingPacket)} ${sha256(solution)}`
}

async function testOwn(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  patch: string,
  withControls: boolean,
): Promise<Tested> {
  try {
    return await test(
      sandboxed,
      codingTask,
      (await treeToGrade(sandboxed, codingTask, patch)).tree,
      false,
      withControls,
    )
  } catch (error) {
    if (!(error instanceof BadPatch)) throw error
    return { ...NO_CONTROLS, results: [], log: '', obstacle: error.message }
  }
}

/** A command that stops at the first failure would stop at a control, and leave later tests unrun. */
function isInOrder(codingTask: LoadedCodingTask, tested: Tested): boolean {
  return tested.passed + tested.silent === 0 && !statusesOf(codingTask, tested.results).includes('missing')
}

function statusesOf(
  { packet }: LoadedCodingTask,
  results: TestResult[],
  among = testSetsOf(packet),
): TestStatus[] {
  return among.flatMap(({ names }) => names).map(testStatusesIn(results))
}

const CONTROL_PASSED = 'A planted test that must fail was reported as passed.'

function whyVoid(codingTask: LoadedCodingTask, { planted, passed, silent, results }: Tested): string | null {
  if (passed > 0) return CONTROL_PASSED
  const statuses = statusesOf(codingTask, results)
  const toTurn = statusesOf(
    codingTask,
    results,
    testSetsOf(codingTask.packet).filter(({ mustStayGreen }) => !mustStayGreen),
  )
  // A file that can't load takes its own tests with its control, and that is an ordinary failure.
  const isExplained = statuses.includes('missing') && (silent < planted || !toTurn.includes('passed'))
  return silent > 0 && statuses.includes('passed') && !isExplained
    ? 'A planted test that must fail did not report.'
    : null
}

/** A lint or build step that no check names still bars the tests, if without it they would pass unchanged. */
async function failedGate(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  results: TestResult[],
): Promise<string | null> {
  const sets = testSetsOf(codingTask.packet)
  const failed = results.find(
    ({ name, passed }) =>
      name.startsWith(STEP_PREFIX) && !passed && !sets.some(({ names }) => names.includes(name)),
  )
  const toTurn = sets.filter(({ mustStayGreen }) => !mustStayGreen)
  if (!failed || toTurn.length === 0) return null
  const isGate = await sandboxed.once(keyOf('gate', codingTask), async () =>
    statusesOf(codingTask, (await testOwn(sandboxed, codingTask, '', false)).results, toTurn).includes(
      'passed',
    ),
  )
  return isGate
    ? `"${failed.name.slice(STEP_PREFIX.length)}" failed, and the task asks for it to pass.`
    : null
}

export function testGroupsOf(packet: TaskPacket, { results }: Grading): TestGroup[] {
  const standing = testStatusesIn(results)
  return testSetsOf(packet).map(({ title, names }) => ({
    name: title,
    passed: names.filter((name) => standing(name) === 'passed'),
    failed: names.filter((name) => standing(name) !== 'passed'),
  }))
}
