import { scoreAnswer } from '#core/benchmark/scoring/score-answer.ts'
import { isCoding, testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { standingsIn } from '#core/lib/test-reports/results.ts'
import { REPLICATION_BAR, type Replication } from '#shared/model/acceptance.ts'
import type { Grading } from '#shared/model/playback.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { gradePatch } from '../coding/grade.ts'
import { kitOf } from '../coding/kit.ts'
import type { Lab } from '../coding/lab.ts'
import { solutionsOf } from '../coding/solutions.ts'

/** Whether one test passed for one solution, sample answer or trace. */
export interface Outcome {
  subject: string
  test: string
  passed: boolean
}

export function outcomesIn(packet: TaskPacket, subject: string, { results }: Grading): Outcome[] {
  const standing = standingsIn(results)
  const names = new Set(testSetsOf(packet).flatMap((set) => set.names))
  return [...names].map((test) => ({ subject, test, passed: standing(test) === 'passed' }))
}

/** Of a task's own solutions or sample answers, in an order that every vault with the task shares. */
export async function ownOutcomes(lab: Lab, packet: TaskPacket, elsewhere: boolean): Promise<Outcome[]> {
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
  const kit = kitOf(lab.db, packet)
  const outcomes: Outcome[][] = []
  for (const { name, patch } of solutionsOf(lab.db, kit))
    outcomes.push(outcomesIn(packet, name, await gradePatch(lab, kit, patch, elsewhere)))
  return outcomes.flat()
}

export function agreementOf(task: string, here: Outcome[], there: boolean[]): Replication['tasks'][number] {
  const disagreements = here
    .filter(({ passed }, index) => passed !== there[index])
    .map(({ passed, ...rest }) => ({ ...rest, passedHere: passed }))
  const [compared, agreed] = [here.length, here.length - disagreements.length]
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
  const [agreed, compared] = [sum('agreed'), sum('compared')]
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
