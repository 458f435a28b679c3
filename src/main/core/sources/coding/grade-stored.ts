import { rescore } from '#core/benchmark/scoring/rescore.ts'
import { type StoredTrace, scoringVersion, storedTraces } from '#core/benchmark/scoring/stored.ts'
import { type CodingPacket, gradingDigest, isCoding } from '#core/benchmark/tasks/coding-task.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { readPatch } from '#core/benchmark/traces/read.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { appendParts } from '#core/benchmark/traces/store.ts'
import { SandboxFault } from '#core/lib/sandbox/supervise.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import type { Rescoring } from '#shared/api/suites.ts'
import { gradeCandidate } from './grade-candidate.ts'
import { loadCodingTask } from './loaded-task.ts'
import { evidenceOf } from './play.ts'
import { onEveryCore, withSandboxContext } from './sandbox-context.ts'

export async function gradeAndScore(job: Job, params: Params<'suites.score'>): Promise<Rescoring> {
  const suite = requireSuite(job.vault.db, params.suite)
  const traces = storedTraces(job.vault.db, suite.id)
  const grading = await gradeStored(job, suite.id, traces)
  return { ...rescore(job, suite, traces), ...grading }
}

/** Runs the tests on each stored patch that hasn't met them as they now are. `errors` says why any could not be graded. */
export async function gradeStored(
  job: Job,
  suite: string,
  traces: StoredTrace[],
): Promise<{ graded: number; errors: string[] }> {
  const { db } = job.vault
  const packets = new Map<string, CodingPacket | undefined>()
  const due = traces.flatMap((trace) => {
    const key = `${trace.taskRef} ${trace.version}`
    if (!packets.has(key)) packets.set(key, [scoringVersion(db, trace)?.packet ?? []].flat().find(isCoding))
    const packet = packets.get(key)
    return packet && isDue(db, trace, packet) ? [{ trace, packet }] : []
  })
  const errors: string[] = []
  let done = 0
  await withSandboxContext(job, suite, [...new Set(due.map(({ packet }) => packet))], (sandboxed) =>
    onEveryCore(due, async ({ trace, packet }) => {
      job.progress({ label: 'Grading patches', done: done++, total: due.length })
      const codingTask = loadCodingTask(db, packet)
      const patch = readPatch(db, trace.traceId) ?? ''
      try {
        const evidence = await evidenceOf(
          sandboxed,
          codingTask,
          patch,
          await gradeCandidate(sandboxed, codingTask, patch),
        )
        const part = preparePart({ slot: 'grading', facts: {}, ...evidence })
        db.write((tx) => appendParts(tx, trace.ref, [part], { format: 'checks', file: null, where: null }))
      } catch (error) {
        if (!(error instanceof SandboxFault)) throw error
        errors.push(`${trace.traceId}: ${error.message}`)
      }
    }),
  )
  return { graded: due.length - errors.length, errors }
}

function isDue(db: ReadDb, { ref }: StoredTrace, packet: CodingPacket): boolean {
  const row = db.get<{ hasPatch: number }>(
    "SELECT has_patch AS hasPatch FROM traces WHERE ref = ? AND status != 'error'",
    ref,
  )
  if (!row) return false
  // A run that changed nothing has an empty patch. An import without one may only have lost it.
  const { grading } = readRecorded(db, ref)
  return grading ? grading.against !== gradingDigest(packet) : row.hasPatch === 1
}
