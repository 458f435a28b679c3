import { join } from 'node:path'
import { HoldfastError } from '#shared/result.ts'
import { taskDigest } from '../acceptance/roles.ts'
import { workOf } from '../coding/play.ts'
import type { Job } from '../jobs/job.ts'
import { ledgerFor } from '../scoring/rescore.ts'
import { SCRIPTED_ORIGIN, withScriptedReview } from '../scoring/scripted-review.ts'
import { readSuiteFolder } from '../suites/folder/read-folder.ts'
import { reviseSuite } from '../suites/revise.ts'
import type { SuiteDefinition } from '../suites/suites.ts'
import { requireTask } from '../suites/tasks.ts'
import { preparePart } from '../traces/part.ts'
import { addTrace } from '../traces/store.ts'
import type { WriteDb } from '../vault/database.ts'
import { type RecordedTrace, readRecording } from './recording.ts'

/** Adds example suites to a demo vault, each with the recording of its scripted baselines. It runs no code. */
export function buildDemo(job: Job, { examples, suites }: { examples: string; suites: string[] }): null {
  const recorded = Map.groupBy(readRecording(examples), (each) => each.suite)
  for (const id of suites) {
    const { suite, tasks } = readSuiteFolder(join(examples, id), job)
    job.vault.db.write((tx) => {
      reviseSuite(tx, suite, tasks)
      for (const trace of recorded.get(id) ?? []) addRecorded(tx, suite, trace)
    })
  }
  return null
}

function addRecorded(
  tx: WriteDb,
  suite: SuiteDefinition,
  { task: id, digest, traceId, draft }: RecordedTrace,
): void {
  const task = requireTask(tx, suite.id, id)
  if (taskDigest(task.packet) !== digest)
    throw new HoldfastError(
      'bad-input',
      `The example task ${id} has changed since its traces were recorded. Undo that, or run: npm run demo:record`,
    )
  const { steps = [], patch, playback, grading } = draft
  const output = draft.output ?? ''
  const work = grading && playback && workOf({ steps, patch: patch ?? '', playback }, grading)
  const ledger = withScriptedReview(ledgerFor(task, suite, output, work), output, work)
  addTrace(tx, { traceId, suite: suite.id, task }, [preparePart({ ...draft, ledger })], SCRIPTED_ORIGIN)
}
