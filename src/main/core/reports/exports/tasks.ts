import { packetSecrets, textsIn } from '#core/benchmark/holdouts/corpus.ts'
import { findLeaks, type Passage, refuseLeaks, suitePassages } from '#core/benchmark/holdouts/gate.ts'
import { refuseIfSolves, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { type CurrentTask, currentTasks } from '#core/benchmark/tasks/tasks.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Exported, TASK_FORMATS } from '#shared/api/exports.ts'
import type { Params } from '#shared/api/index.ts'
import { clearanceFor, refuseEmpty, requireConsent } from './clearance.ts'
import { harborTasks } from './layouts/harbor.ts'
import { inspectDataset } from './layouts/inspect.ts'
import type { Layout } from './layouts/layout.ts'
import { suiteFolder } from './layouts/suite-folder.ts'
import { workspaces } from './layouts/workspaces.ts'
import { chooseFolder, writeExportFolder } from './out-folder.ts'

const LAYOUTS: Record<(typeof TASK_FORMATS)[number], Layout> = {
  folder: suiteFolder,
  harbor: harborTasks,
  inspect: inspectDataset,
  workspaces,
}

export function exportTasks(job: Job, params: Params<'exports.tasks'>): Exported {
  const { db } = job.vault
  requireConsent(params)
  const suite = requireSuite(db, params.suite)
  const layout = LAYOUTS[params.format]
  const all = currentTasks(db, suite.id)
  const allowed = all.filter(({ packet }) => params.includeHoldouts || packet.split === 'public')
  const leftOut = allowed.flatMap(({ id, packet }) =>
    [layout.obstacle(packet) ?? []].flat().map((reason) => ({ task: id, reason })),
  )
  const tasks = allowed.filter(({ packet }) => layout.obstacle(packet) === null)
  const holdoutsLeftOut = all.length - allowed.length
  if (tasks.length === 0)
    refuseEmpty(
      'task',
      holdoutsLeftOut,
      leftOut[0] && `this format can't carry ${leftOut[0].task}: ${leftOut[0].reason}`,
    )
  const out = chooseFolder(params.out)

  const clearance = clearanceFor(
    job,
    params,
    tasks.filter(({ packet }) => packet.split === 'holdout'),
  )
  function* passages(): Generator<Passage> {
    yield* suitePassages(suite)
    if (params.format === 'folder')
      yield {
        text: textsIn(suite.failureReasons).join('\n'),
        place: { kind: 'suite', field: 'failureReasons' },
      }
    for (const { id, packet } of tasks) {
      for (const { kind, text } of packetSecrets(db, id, packet))
        yield { text, place: { kind: 'task', task: id, field: kind } }
      const { publicTitle, domain, category, difficulty, source, pins, coding, files = [] } = packet
      const labels = [
        publicTitle,
        domain,
        category,
        difficulty,
        source,
        pins,
        coding,
        files.map(({ path }) => path),
      ]
      yield {
        text: textsIn(labels).join('\n'),
        place: { kind: 'task', task: id, field: 'labels, settings or file names' },
      }
    }
  }
  refuseLeaks(findLeaks(passages(), clearance.corpus))
  const solvedBy = solvedByIn(db, new Set(tasks.map(({ taskRef }) => taskRef)))
  for (const task of tasks)
    refuseIfSolves(task.id, solvedBy([task]), 'Nothing was written. Include or retire what it gives away.')
  const holdouts = clearance.expose(
    `Tasks exported ${params.format === 'folder' ? 'as a suite folder' : params.format === 'workspaces' ? 'as prompts and workspaces' : `for ${params.format}`}`,
  )
  function* followed(): Generator<CurrentTask> {
    const staying = new Set(all.filter(({ packet }) => packet.split === 'holdout').map(({ id }) => id))
    for (const { id } of tasks) staying.delete(id)
    for (const [done, task] of tasks.entries()) {
      job.progress({ label: 'Exporting tasks', done, total: tasks.length })
      // The id of a holdout that stays behind is a secret too.
      yield params.format === 'folder' && staying.has(task.packet.replaces ?? '')
        ? { ...task, packet: { ...task.packet, replaces: undefined } }
        : task
    }
  }
  writeExportFolder(out, layout.files(db, suite, followed()))
  return { out, written: tasks.length, holdouts, holdoutsLeftOut, leftOut, tracesWithheld: 0, withheld: [] }
}
