import { storedTraces } from '#core/benchmark/scoring/stored.ts'
import { attest, ownStatement, type RoleStatement } from '#core/benchmark/tasks/attestations.ts'
import { type CodingPacket, gradingDigest } from '#core/benchmark/tasks/coding-task.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import { readPatch } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { ELSEWHERE } from '#core/lib/sandbox/sandbox.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Replication } from '#shared/model/acceptance.ts'
import { gradePatch } from '../coding/grade.ts'
import { loadCodingTask } from '../coding/loaded-task.ts'
import type { SandboxContext } from '../coding/sandbox-context.ts'
import { chosenTasks, forEachTask, noteNamedTests } from './each-task.ts'
import { agreementOf, outcomesIn, ownOutcomes, replicationOf, type TestOutcome } from './outcomes.ts'

export const CHANGED_ENVIRONMENT = `${process.platform} ${process.arch}, ${ELSEWHERE.env.LANG}, ${ELSEWHERE.env.TZ}, another path, tests reversed`

/** Grades each coding task's solutions and stored patches again, in a changed environment on this machine. */
export async function replicateSuite(
  job: Job,
  { suite, tasks: ids }: Params<'suites.replicate'>,
): Promise<Replication> {
  const { db } = job.vault
  const tasks = chosenTasks(db, suite, ids).filter(({ packet }) => packet.coding)
  if (tasks.length === 0)
    throw new HoldfastError(
      'bad-input',
      'None of these is a coding task, so no environment could change a result.',
    )
  const agreements = await forEachTask(
    job,
    { suite, label: 'Grading in a changed environment' },
    tasks,
    async (sandboxed, task) => {
      const stored = await regradeStored(sandboxed, suite, task)
      const here = [...(await ownOutcomes(sandboxed, task.packet, false)), ...stored.here]
      const there = [...(await ownOutcomes(sandboxed, task.packet, true)), ...stored.there]
      return agreementOf(
        task.id,
        here,
        there.map(({ passed }) => passed),
      )
    },
  )
  db.write((tx) =>
    keepAgreements(tx, tasks, agreements, ownStatement(tx, 'grader-replicator', CHANGED_ENVIRONMENT)),
  )
  return replicationOf(CHANGED_ENVIRONMENT, agreements)
}

export function keepAgreements(
  tx: WriteDb,
  tasks: CurrentTask[],
  agreements: Replication['tasks'],
  by: RoleStatement,
  signedFile: string | null = null,
): void {
  for (const [index, { ok, agreed, compared, disagreements }] of agreements.entries()) {
    const task = tasks[index] as CurrentTask
    attest(tx, task, { ...by, ok, agreed, compared }, signedFile)
    if (disagreements.length > 0) noteNamedTests(tx, task)
  }
}

/** Each distinct patch once, against the result that its trace holds. */
async function regradeStored(
  sandboxed: SandboxContext,
  suite: string,
  { taskRef, packet }: CurrentTask,
): Promise<Record<'here' | 'there', TestOutcome[]>> {
  const { db } = sandboxed
  const codingTask = loadCodingTask(db, packet as CodingPacket)
  const against = gradingDigest(packet as CodingPacket)
  const outcomes = { here: [] as TestOutcome[], there: [] as TestOutcome[] }
  const seen = new Set<string>()
  for (const { ref, traceId } of storedTraces(db, suite, taskRef)) {
    const { grading } = readRecorded(db, ref)
    const patch = readPatch(db, traceId) ?? ''
    if (grading?.against !== against || seen.has(patch)) continue
    seen.add(patch)
    outcomes.here = outcomes.here.concat(outcomesIn(packet, traceId, grading))
    outcomes.there = outcomes.there.concat(
      outcomesIn(packet, traceId, await gradePatch(sandboxed, codingTask, patch, true)),
    )
  }
  return outcomes
}
