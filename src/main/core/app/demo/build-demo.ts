import { join } from 'node:path'
import { ledgerFor } from '#core/benchmark/scoring/rescore.ts'
import { withScriptedReview } from '#core/benchmark/scoring/scripted-review.ts'
import { readSuiteFolder } from '#core/benchmark/suites/folder/read-folder.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { taskDigest } from '#core/benchmark/tasks/attestations.ts'
import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { SCRIPTED_ORIGIN } from '#core/benchmark/traces/parts.ts'
import { addTrace } from '#core/benchmark/traces/store.ts'
import { workOf } from '#core/sources/coding/play.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type RecordedTrace, readRecording } from './recording.ts'

interface DemoOrder {
  examples: string
  resources: string
  suites: string[]
}

/** Adds example suites to a demo vault, each with the recording of its scripted baselines. It runs no code. */
export function buildDemo(job: Job, { examples, resources, suites }: DemoOrder): null {
  const recorded = Map.groupBy(readRecording(resources), (each) => each.suite)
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
