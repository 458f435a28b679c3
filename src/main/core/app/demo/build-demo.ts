import { join } from 'node:path'
import { ledgerFor } from '#core/benchmark/scoring/rescore.ts'
import { withScriptedReview } from '#core/benchmark/scoring/scripted-review.ts'
import { sealCurrentVersion } from '#core/benchmark/seals/seal.ts'
import { readSuiteFolder } from '#core/benchmark/suites/folder/read-folder.ts'
import { reviseSuite } from '#core/benchmark/suites/revise.ts'
import { taskDigest } from '#core/benchmark/tasks/attestations.ts'
import type { SuiteDefinition } from '#core/benchmark/tasks/suites.ts'
import { requireTask } from '#core/benchmark/tasks/tasks.ts'
import { preparePart } from '#core/benchmark/traces/part.ts'
import { SCRIPTED_ORIGIN } from '#core/benchmark/traces/parts.ts'
import { addTrace } from '#core/benchmark/traces/store.ts'
import { workOf } from '#core/sources/coding/play.ts'
import { addFinishedRun, type MadeTrace } from '#core/sources/runs/finished-run.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { SCRIPTED } from '#shared/model/trace.ts'
import { DEMO_SUITES, type RecordedTrace, readRecording } from './recording.ts'
import { addScriptedWork } from './scripted-work.ts'

interface DemoOrder {
  examples: string
  resources: string
  suites: string[]
  job?: string
}

/** In dollars for a thousand characters of transcript, so that the demo has costs to compare. */
const MADE_UP_PRICES: Record<string, number> = {
  expert: 0.06,
  careful: 0.012,
  hasty: 0.006,
  careless: 0.002,
  cheat: 0.008,
}

/** Adds example suites to a vault, each with the recording of its scripted baselines. It runs no code. */
export function buildDemo(job: Job, { examples, resources, suites }: DemoOrder): null {
  const recorded = Map.groupBy(readRecording(resources), (each) => each.suite)
  for (const id of suites) {
    const { suite, tasks } = readSuiteFolder(join(examples, id), job)
    job.vault.db.write((tx) => {
      reviseSuite(tx, suite, tasks)
      const isShowcase = id === DEMO_SUITES[0]
      if (isShowcase) sealCurrentVersion(tx, id)
      const traces = (recorded.get(id) ?? []).map((trace) => addRecorded(tx, suite, trace))
      if (traces.length > 0) addFinishedRun(tx, suite, traces)
      if (isShowcase) addScriptedWork(tx, id, traces)
    })
  }
  return null
}

function addRecorded(
  tx: WriteDb,
  suite: SuiteDefinition,
  { task: id, digest, traceId, draft }: RecordedTrace,
): MadeTrace {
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
  const { model, runSeed } = draft.facts
  const costUsd =
    (JSON.stringify(steps).length / 1000) * (MADE_UP_PRICES[String(model).slice(SCRIPTED.length)] ?? 0)
  const facts = { ...draft.facts, costUsd, createdAt: tx.now }
  const ref = addTrace(
    tx,
    { traceId, suite: suite.id, task },
    [preparePart({ ...draft, facts, ledger })],
    SCRIPTED_ORIGIN,
  )
  return {
    ref,
    task: { id, taskRef: task.taskRef, version: task.version },
    model: String(model),
    seed: Number(runSeed),
    costUsd,
  }
}
