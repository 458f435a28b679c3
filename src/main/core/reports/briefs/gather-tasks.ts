import { freshHandles } from '#core/benchmark/holdouts/handles.ts'
import { acceptanceOf, ownStatement } from '#core/benchmark/tasks/attestations.ts'
import { testSetsOf } from '#core/benchmark/tasks/coding-task.ts'
import { packetOf } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { isCounted } from '#shared/model/task.ts'
import type { ControlTask } from '../controls/rows.ts'
import type { EvidenceTask } from './evidence.ts'

export interface GatheredTask {
  id: string
  publicTitle: string | null
  title: string
  outside: EvidenceTask
}

/** By each task's ref. */
export function gatherTasks(
  db: ReadDb,
  suite: string,
  standings: ControlTask[],
  compared: Map<number, unknown>,
  reporter: Reporter,
): Map<number, GatheredTask> {
  const byId = new Map(standings.map((each) => [each.task, each]))
  const handles = freshHandles(standings.filter(({ split }) => split === 'holdout').map(({ task }) => task))
  const author = ownStatement(db, 'author')
  const current = db.all<{ taskRef: number; id: string; version: number }>(
    'SELECT ref AS taskRef, id, version FROM current_tasks WHERE suite = ?',
    suite,
  )
  return new Map(
    current.map(({ taskRef, id, version }, done) => {
      reporter.progress({ label: 'Reading tasks', done, total: current.length })
      const packet = packetOf(db, taskRef, version)
      const { accepted, attestations } = acceptanceOf(db, { taskRef, packet }, author)
      const total = (field: 'agreed' | 'compared'): number =>
        attestations.reduce((sum, each) => sum + (each[field] ?? 0), 0)
      const standing = byId.get(id) as ControlTask
      const outside: EvidenceTask = {
        ...standing,
        task: handles.get(id) ?? id,
        domain: packet.domain ?? null,
        category: packet.category ?? null,
        difficulty: packet.difficulty ?? null,
        uncompared: (isCounted(standing) && !compared.has(taskRef)) || undefined,
        hiddenTests: hiddenTestsOf(packet),
        accepted,
        compared: total('compared'),
        agreed: total('agreed'),
      }
      return [taskRef, { id, publicTitle: packet.publicTitle ?? null, title: packet.title ?? id, outside }]
    }),
  )
}

function hiddenTestsOf(packet: TaskPacket): number | null {
  return new Set(testSetsOf(packet).flatMap(({ names }) => names)).size || null
}
