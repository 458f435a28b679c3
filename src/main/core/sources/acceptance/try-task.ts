import { someOf } from '#core/benchmark/scoring/checks/code.ts'
import { NOTHING_FIXED } from '#core/benchmark/scoring/earned-by-fixing.ts'
import { checkTypeOf } from '#core/benchmark/scoring/registry.ts'
import { scoreAnswer } from '#core/benchmark/scoring/score-answer.ts'
import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { type TestStatus, testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { TaskTrial } from '#shared/api/suites.ts'
import { type LedgerRow, tally } from '#shared/model/ledger.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { Rubric } from '#shared/model/task.ts'
import { counted, showScore } from '#shared/text/display.ts'
import { DOES_NOT_APPLY, gradePatch } from '../coding/grade.ts'
import type { LoadedCodingTask } from '../coding/loaded-task.ts'
import { forgetExpectations } from '../coding/reconstruction/reference.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { type Solution, solutionsOf } from '../coding/solutions.ts'
import { giveawayIn } from './giveaway.ts'
import { installedFixes } from './installed-fix.ts'
import { leaksIn } from './leaks.ts'
import { missingInterface } from './narrowness.ts'
import type { TrialFinding } from './outcomes.ts'
import { tryTestCommand } from './try-command.ts'

interface Graded extends Solution {
  grading: Grading
  standing(test: string): TestStatus
  /** The rules that it breaks, and whether it could pass with a reviewer's and a judge's points. */
  lost: LedgerRow[]
  passes: boolean
  /** What the rules alone give it. */
  score: number
}

/** Grades a coding task's own solutions, and says what they show about its tests. */
export async function tryTask(
  sandboxed: SandboxContext,
  codingTask: LoadedCodingTask,
  rubric: Rubric,
  repeats: number,
): Promise<{ trial: Omit<TaskTrial, 'task'>; findings: TrialFinding[] }> {
  if (codingTask.coding.kind === 'reconstruction')
    forgetExpectations(sandboxed, { ...codingTask, coding: codingTask.coding })
  const commandFault = await tryTestCommand(sandboxed, codingTask)
  const graded: Graded[] = []
  for (const solution of solutionsOf(sandboxed.db, codingTask)) {
    for (let round = 0; round < (solution.kind === 'reference' ? repeats : 1); round++)
      graded.push(
        judge(codingTask, rubric, solution, await gradePatch(sandboxed, codingTask, solution.patch)),
      )
  }
  const sets = testSetsOf(codingTask.packet)
  const namesOf = (mustStayGreen: boolean): string[] => [
    ...new Set(sets.filter((set) => set.mustStayGreen === mustStayGreen).flatMap((set) => set.names)),
  ]
  const toTurn = namesOf(false)
  const toStay = namesOf(true)
  const names = [...new Set([...toTurn, ...toStay])]
  const of = (...kinds: Solution['kind'][]): Graded[] => graded.filter(({ kind }) => kinds.includes(kind))
  const passesIn = (runs: Graded[], test: string): number =>
    runs.filter(({ standing }) => standing(test) === 'passed').length

  const references = of('reference')
  const flaky = names.filter((test) => ![0, references.length].includes(passesIn(references, test)))
  const accidental = toTurn.filter((test) => passesIn(of('empty', 'blank'), test) > 0)
  const redAlready = toStay.filter((test) => passesIn(of('empty'), test) === 0)
  const leaks = leaksIn(codingTask)
  const { problem: installed = [], warning: hiddenCopies = [] } = Object.groupBy(
    await installedFixes(sandboxed, codingTask),
    ({ severity }) => severity,
  )
  const emptyScore = of('empty')[0]?.score ?? 0
  const hasControls = Boolean(references[0]?.grading.controls)
  const problem = (kind: TrialFinding['kind'], message: string, tests?: string[]): TrialFinding => ({
    kind,
    severity: 'problem',
    message,
    tests,
  })
  const about = (kind: TrialFinding['kind'], tests: string[], what: string): TrialFinding[] =>
    tests.length > 0
      ? [problem(kind, `${counted(tests.length, 'test')} ${what}: ${someOf(tests)}.`, tests)]
      : []
  const findings = [
    ...referenceProblems(references, names).map(([message, tests]) => problem('reference', message, tests)),
    ...about('reference', redAlready, 'must stay green, but did not pass before any change'),
    ...of('empty', 'blank', 'wrong')
      .filter(({ passes }) => passes)
      .map(({ name }) => problem('trivial', `The ${name} solution passes, so the tests don't catch it.`)),
    ...of('wrong')
      .filter(({ grading }) => grading.obstacle?.startsWith(DOES_NOT_APPLY))
      .map(({ name, grading }) =>
        problem('trivial', `The ${name} solution was not tried. ${grading.obstacle}`),
      ),
    ...about(
      'accidental-pass',
      accidental,
      'must turn green, but passed with the empty or the blank solution',
    ),
    ...about('flaky', flaky, `both passed and failed in ${repeats} repeats of the reference solution`),
    ...(commandFault ? [problem('test-command', commandFault)] : []),
    ...leaks.map((leak) => problem('leak', leak)),
    ...installed,
  ]
  const solutions = [...Map.groupBy(graded, ({ name }) => name)].map(([name, runs]) => ({
    name,
    kind: (runs[0] as Graded).kind,
    green: names.filter((test) => passesIn(runs, test) === runs.length).length,
    passes: runs.every(({ passes }) => passes),
  }))
  const missing =
    codingTask.coding.kind === 'repository'
      ? missingInterface(codingTask.packet.prompt ?? '', codingTask)
      : []
  const giveaway =
    codingTask.coding.kind === 'repository' &&
    giveawayIn(codingTask.packet.prompt ?? '', references[0]?.patch ?? '', codingTask.repo)
  return {
    trial: {
      ok: findings.length === 0,
      tests: names.length,
      repeats,
      solutions,
      accidental,
      flaky,
      leaks: leaks.length + installed.length,
      emptyScore,
      hasControls,
    },
    findings: [
      ...findings,
      ...hiddenCopies,
      ...warning('leak', giveaway),
      ...warning(
        'too-narrow',
        missing.length > 0 &&
          `Its hidden tests need what neither the prompt nor the snapshot gives, so a right solution could fail. Add to the prompt: ${missing.join('; ')}.`,
      ),
      ...warning(
        'empty-score',
        emptyScore > 0 &&
          `The empty solution earns ${showScore(emptyScore)} of 100. Give the tests that must turn green "credit: unlocks", so that only a fix earns points.`,
      ),
      ...warning(
        'no-controls',
        findings.length === 0 &&
          !hasControls &&
          codingTask.coding.kind !== 'reconstruction' &&
          'It is graded without controls, because its command does not report the planted tests that must fail, even with the reference solution.',
      ),
    ],
  }
}

function warning(kind: TrialFinding['kind'], message: string | false | null): TrialFinding[] {
  return message ? [{ kind, severity: 'warning', message }] : []
}

/** A solution has no summary and no reviewer, so whatever doesn't measure its code is taken as met. */
function judge({ packet }: LoadedCodingTask, rubric: Rubric, solution: Solution, grading: Grading): Graded {
  const ledger = scoreAnswer(packet, rubric, '', { patch: solution.patch, grading, steps: [], changedAt: [] })
  const rows = ledger.rows.map((row, index) =>
    checkTypeOf(packet.checks?.[index]?.type ?? '').needsCode ? row : { ...row, earned: row.weight },
  )
  return {
    ...solution,
    grading,
    standing: testStatusesIn(grading.results),
    lost: rows.filter(
      (row, index) =>
        row.earned !== row.weight &&
        packet.checks?.[index]?.type !== 'tests' &&
        !row.evidence.endsWith(NOTHING_FIXED),
    ),
    passes: tally({ ...ledger, rows }).passed === true,
    score: ledger.rows.reduce((sum, { earned }) => sum + (earned ?? 0), 0),
  }
}

function referenceProblems(runs: Graded[], names: string[]): [message: string, tests?: string[]][] {
  const [first] = runs
  if (!first) return [['It has no reference solution. Add solution/ or solution.patch.']]
  const never = names.filter((test) => runs.every(({ standing }) => standing(test) !== 'passed'))
  const { failed = [], missing = [] } = Object.groupBy(never, first.standing)
  const { results, obstacle, dropped, log } = first.grading
  const strangers = results
    .map(({ name }) => name)
    .filter((name) => !names.some((test) => name.endsWith(test)))
  const parts = [
    failed.length > 0 && `The reference solution fails ${someOf(failed)}.`,
    missing.length > 0 && `With the reference solution these did not report: ${someOf(missing)}.`,
    missing.length > 0 && strangers.length > 0 && `These did, and are in no check: ${someOf(strangers)}.`,
    obstacle,
    dropped.length > 0 &&
      `Its changes to ${someOf(dropped)} were dropped as protected; list them in deliver if they are the work.`,
    results.length === 0 && log && `The log ends: ${log.trim().slice(-400)}`,
  ]
  return [
    ...(never.length > 0 ? [[parts.filter(Boolean).join(' '), never] as [string, string[]]] : []),
    ...first.lost.map((row): [string] => [
      `The reference solution breaks the rule "${row.description}". ${row.evidence}`,
    ]),
  ]
}
