import { stripVTControlCharacters } from 'node:util'
import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { Reporter } from '#shared/api/events.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RepositoryTask } from '#shared/model/coding.ts'
import type { Grading } from '#shared/model/playback.ts'
import { counted, excerpt } from '#shared/text/display.ts'
import { STEP_PREFIX } from '../coding/command-steps.ts'
import { gradePatch } from '../coding/grade.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { onEveryCore, type SandboxContext } from '../coding/sandbox-context.ts'
import { blankOf } from '../coding/solutions.ts'
import { type DerivedTests, deriveTests } from './derive-tests.ts'

export interface CountedTests extends DerivedTests {
  /** Tests that need the fix only so that their file loads. */
  bystanders: string[]
}

/** Grades the empty patch and the fix, as a model's would be. Refuses unless some test tells them apart every time. */
export async function runBothSides(
  reporter: Reporter,
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask<RepositoryTask>,
  fix: string,
  repeats: number,
): Promise<CountedTests> {
  const [withFix, without]: [Grading[], Grading[]] = [[], []]
  const derived = (): DerivedTests =>
    deriveTests(
      without.map(({ results }) => results),
      withFix.map(({ results }) => results),
    )
  const grade = async (patch: string): Promise<void> => {
    reporter.progress({
      label: 'Running the tests with and without the fix',
      done: withFix.length + without.length,
      total: 2 * repeats,
    })
    const grading = await gradePatch(sandboxed, codingTask, patch)
    if (patch) refuseIfUnread(grading)
    ;(patch ? withFix : without).push(grading)
  }
  await grade(fix)
  await grade('')
  // Repeats only take tests away, so they are spared where there is none.
  if (derived().turnGreen.length > 0)
    await onEveryCore(
      [fix, ''].flatMap((patch) => Array<string>(repeats - 1).fill(patch)),
      grade,
    )
  const tests = derived()
  if (tests.turnGreen.some((name) => !name.startsWith(STEP_PREFIX)))
    return withoutBystanders(sandboxed, codingTask, fix, tests)
  const { stayGreen, flaky, red } = tests
  const reasons = [
    'No test fails before this commit and passes after it.',
    codingTask.hidden.size === 0 && 'The commit adds or changes no test.',
    stayGreen.length > 0 && `${counted(stayGreen.length, 'test passes', 'tests pass')} without the fix too.`,
    flaky.length > 0 && `Flaky: ${someOf(flaky)}.`,
    red.length > 0 && `Failing or skipped with the fix: ${someOf(red)}.`,
  ]
  throw refusal(reasons.filter(Boolean).join(' '), red.length > 0 ? withFix[0] : undefined)
}

/** A test that also passes with the fix's files left blank says nothing of the fix, and would fail the suite's check. */
async function withoutBystanders(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  fix: string,
  tests: DerivedTests,
): Promise<CountedTests> {
  const blank = tests.unloaded.length > 0 ? blankOf(codingTask.repo, fix) : undefined
  const standing = testStatusesIn(blank ? (await gradePatch(sandboxed, codingTask, blank)).results : [])
  const bystanders = new Set(tests.unloaded.filter((name) => standing(name) === 'passed'))
  const others = (names: string[]): string[] => names.filter((name) => !bystanders.has(name))
  if (bystanders.size === tests.turnGreen.length) return { ...tests, bystanders: [] }
  return {
    ...tests,
    turnGreen: others(tests.turnGreen),
    unloaded: others(tests.unloaded),
    bystanders: [...bystanders],
  }
}

function refuseIfUnread(grading: Grading): void {
  if (grading.obstacle) throw refusal(`The tests did not finish with the fix. ${grading.obstacle}`, grading)
  if (grading.results.some(({ name }) => !name.startsWith(STEP_PREFIX))) return
  const error = /^.*(\berror\b|Error\b|not found|build failed).*$/im.exec(
    stripVTControlCharacters(grading.log).replace(/^\$ .*/, ''),
  )?.[0]
  if (error) throw refusal(`With the fix, no test ran: ${excerpt(error.trim(), 300)}`, grading)
  throw refusal(
    "With the fix, the command reported no test. Holdfast reads Node's runner, Vitest, Jest, Mocha, pytest, Go, Cargo and Maven; any other must print TAP or JUnit XML, or write a report that you name.",
    grading,
  )
}

function refusal(reason: string, grading: Grading | undefined): HoldfastError {
  const log = grading ? `\nThe log ends:\n${grading.log.trim().slice(-1200)}` : ''
  return new HoldfastError('blocked', `No task was made. ${reason}${log}`)
}
