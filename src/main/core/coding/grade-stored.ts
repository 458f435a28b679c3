import type { TaskPacket } from '#shared/task.ts'
import type { Job } from '../jobs/job.ts'
import { SandboxFault } from '../sandbox/supervise.ts'
import type { CodeWork } from '../scoring/answer.ts'
import { type Stored, scoringVersion } from '../scoring/stored.ts'
import { preparePart } from '../traces/part.ts'
import { eachStep, readPatch } from '../traces/read.ts'
import { appendParts } from '../traces/store.ts'
import type { ReadDb } from '../vault/database.ts'
import { gradeCandidate } from './grade-candidate.ts'
import { type CodingPacket, gradingDigest, isCoding, kitOf } from './kit.ts'
import { onEveryCore, withLab } from './lab.ts'
import { evidenceOf } from './play.ts'
import { readRecorded } from './recorded.ts'

/** Runs the tests on each stored patch that hasn't met them as they now are. `errors` says why any could not be graded. */
export async function gradeStored(
  job: Job,
  suite: string,
  traces: Stored[],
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
  await withLab(job, suite, [...new Set(due.map(({ packet }) => packet))], (lab) =>
    onEveryCore(due, async ({ trace, packet }) => {
      job.progress({ label: 'Grading patches', done: done++, total: due.length })
      const [kit, patch] = [kitOf(db, packet), readPatch(db, trace.traceId) ?? '']
      try {
        const evidence = await evidenceOf(lab, kit, patch, await gradeCandidate(lab, kit, patch))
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

function isDue(db: ReadDb, { ref }: Stored, packet: CodingPacket): boolean {
  const row = db.get<{ hasPatch: number }>(
    "SELECT has_patch AS hasPatch FROM traces WHERE ref = ? AND status != 'error'",
    ref,
  )
  if (!row) return false
  // A run that changed nothing has an empty patch. An import without one may only have lost it.
  const { grading } = readRecorded(db, ref)
  return grading ? grading.against !== gradingDigest(packet) : row.hasPatch === 1
}

/** What a coding task's checks read of a stored trace, if it was graded against this packet. */
export function storedWork(db: ReadDb, { ref, traceId }: Stored, packet: TaskPacket): CodeWork | undefined {
  if (!isCoding(packet)) return undefined
  const { grading, playback } = readRecorded(db, ref)
  if (grading?.against !== gradingDigest(packet)) return undefined
  const steps = [...eachStep(db, traceId)]
  return {
    patch: readPatch(db, traceId) ?? '',
    grading,
    // A table's prompt and output make steps too, but say nothing of what the model did in between.
    steps: playback || steps.some(({ role }) => role === 'tool') ? steps : null,
    changedAt: playback?.changes.map(({ step }) => step) ?? null,
  }
}
