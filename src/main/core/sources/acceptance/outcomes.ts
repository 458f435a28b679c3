import { scoreAnswer } from '#core/benchmark/scoring/score-answer.ts'
import { isCoding, testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { testStatusesIn } from '#core/lib/test-reports/results.ts'
import type { SuiteFinding } from '#shared/api/suites.ts'
import { REPLICATION_BAR, type Replication } from '#shared/model/acceptance.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { gradePatch } from '../coding/grade.ts'
import { loadCodingTask } from '../coding/loaded-task.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { solutionsOf } from '../coding/solutions.ts'

/** Whether one test passed for one solution, sample answer or trace. */
export interface TestOutcome {
  subject: string
  test: string
  passed: boolean
}

export function outcomesIn(packet: TaskPacket, subject: string, { results }: Grading): TestOutcome[] {
  const standing = testStatusesIn(results)
  const names = new Set(testSetsOf(packet).flatMap((set) => set.names))
  return [...names].map((test) => ({ subject, test, passed: standing(test) === 'passed' }))
}

/** Of a task's own solutions or sample answers, in an order that every vault with the task shares. */
export async function ownOutcomes(
  sandboxed: SandboxContext,
  packet: TaskPacket,
  elsewhere: boolean,
): Promise<TestOutcome[]> {
  if (!isCoding(packet)) {
    return (packet.samples ?? []).flatMap(({ answer }, index) =>
      scoreAnswer(packet, {}, answer)
        .rows.filter((row) => row.decidedBy === 'rule')
        .map((row) => ({
          subject: `sample ${index + 1}`,
          test: row.check,
          passed: row.earned === row.weight,
        })),
    )
  }
  const codingTask = loadCodingTask(sandboxed.db, packet)
  const outcomes: TestOutcome[][] = []
  for (const { name, patch } of solutionsOf(sandboxed.db, codingTask))
    outcomes.push(outcomesIn(packet, name, await gradePatch(sandboxed, codingTask, patch, elsewhere)))
  return outcomes.flat()
}

export function agreementOf(
  task: string,
  here: TestOutcome[],
  there: boolean[],
): Replication['tasks'][number] {
  const disagreements = here
    .filter(({ passed }, index) => passed !== there[index])
    .map(({ passed, ...rest }) => ({ ...rest, passedHere: passed }))
  const compared = here.length
  const agreed = here.length - disagreements.length
  return {
    task,
    ok: 100 * agreed >= REPLICATION_BAR * compared,
    agreed,
    compared,
    agreement: (100 * agreed) / compared,
    disagreements,
  }
}

export function replicationOf(environment: string, tasks: Replication['tasks']): Replication {
  const sum = (field: 'agreed' | 'compared'): number => tasks.reduce((total, task) => total + task[field], 0)
  const agreed = sum('agreed')
  const compared = sum('compared')
  const agreement = compared > 0 ? (100 * agreed) / compared : null
  return {
    ok: compared > 0 && tasks.every(({ ok }) => ok),
    bar: REPLICATION_BAR,
    environment,
    agreed,
    compared,
    agreement,
    tasks,
  }
}

export type TrialFinding = Omit<SuiteFinding, 'task'>
