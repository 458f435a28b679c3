import type { SampleKind } from '#shared/task.ts'
import { SCRIPTED } from '#shared/trace.ts'
import type { Job } from '../jobs/job.ts'
import { promptStep } from '../runs/request.ts'
import { ledgerFor } from '../scoring/rescore.ts'
import { readSuiteFolder } from '../suites/folder/read-folder.ts'
import { reviseSuite } from '../suites/revise.ts'
import { currentTasks } from '../suites/tasks.ts'
import { preparePart } from '../traces/part.ts'
import { addTrace } from '../traces/store.ts'

/** Each baseline gives a task's first sample answer of these kinds, in order of preference. */
const BASELINES: Record<string, SampleKind[]> = {
  careful: ['right'],
  hasty: ['near-miss', 'right'],
  careless: ['wrong'],
}

/** Fills a new demo vault with the example suite, and scripted answers that its real checks score. */
export function buildDemo(job: Job, { suiteFolder }: { suiteFolder: string }): { suite: string } {
  const { suite, tasks } = readSuiteFolder(suiteFolder, job)
  job.vault.db.write((tx) => {
    reviseSuite(tx, suite, tasks)
    for (const task of currentTasks(tx, suite.id)) {
      for (const [name, kinds] of Object.entries(BASELINES)) {
        const [sample] = kinds.flatMap(
          (kind) => task.packet.samples?.find((each) => each.kind === kind) ?? [],
        )
        if (!sample) continue
        const part = preparePart({
          slot: 'attempt',
          facts: {
            model: SCRIPTED + name,
            modelNamedBy: 'file',
            source: `The task's ${sample.kind} sample answer`,
            createdAt: tx.now,
          },
          output: sample.answer,
          steps: [promptStep(tx, task.packet), { role: 'assistant', text: sample.answer }],
          ledger: ledgerFor(task, suite, sample.answer),
        })
        addTrace(tx, { traceId: `demo-${name}-${task.taskRef}`, suite: suite.id, task }, [part], {
          format: 'demo',
          file: null,
          where: null,
        })
      }
    }
  })
  return { suite: suite.id }
}
