import { forgetSalts, type RecordedRow } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { leafOf, sealedTasks } from '../seals/store.ts'
import { isWrapping } from '../tasks/answered.ts'
import { rewriteTaskVersion, taskRecord } from '../tasks/tasks.ts'
import { digestRemains } from '../traces/erasures.ts'
import { eachStep } from '../traces/read.ts'
import type { Remains } from './erase-parts.ts'
import { ERASED } from './remnants.ts'

interface Erased {
  ref: number
  taskRef: number
  version: number
}

interface Version {
  ref: number
  version: number
  importRef: number
  packet: TaskPacket
}

/**
 * Erases the prompt that an import took from this trace, from every version of its task, unless a trace that stays holds it
 * too. `erasing` are all the traces that are going.
 */
export function* erasePrompt(tx: WriteDb, trace: number, erasing: number[]): Remains {
  const own = tx.get<Erased>(
    'SELECT ref, task_ref AS taskRef, task_version AS version FROM traces WHERE ref = ?',
    trace,
  ) as Erased
  const versions = tx
    .all<Omit<Version, 'packet'> & { packet: string }>(
      'SELECT ref, version, import_ref AS importRef, packet FROM task_versions WHERE task_ref = ? ORDER BY version',
      own.taskRef,
    )
    .map((row): Version => ({ ...row, packet: JSON.parse(row.packet) }))
  const prompt = versions.find(({ version }) => version === own.version)?.packet.prompt
  const stating = versions.filter(({ packet }) => packet.prompt === prompt)
  const [first] = stating
  if (!prompt || !first || first.importRef === 0 || prompt.startsWith(ERASED)) return
  if (isHeldByAnother(tx, own, first, erasing)) return
  // Whether a trace counts depends on how its task's prompts compare, so the stand-in must compare as the prompt did.
  const standIn =
    versions.find(
      ({ packet }) =>
        packet.prompt && packet.prompt.length < prompt.length && isWrapping(packet.prompt, prompt),
    )?.packet.prompt ?? `${ERASED} The prompt of version ${first.version}.`
  yield* sealedLeaves(tx, own.taskRef)
  for (const { ref, packet } of stating) {
    const unlessImported = (field: 'title' | 'expectedOutput'): string | undefined =>
      packet[field] === first.packet[field] ? undefined : packet[field]
    const left = {
      ...packet,
      prompt: standIn,
      title: unlessImported('title'),
      expectedOutput: unlessImported('expectedOutput'),
    }
    rewriteTaskVersion(tx, ref, left)
    yield [
      `${taskRecord.table} ${ref}`,
      digestRemains(tx.get<RecordedRow>(taskRecord.select, ref) as RecordedRow),
    ]
  }
  forgetSalts(
    tx,
    own.taskRef,
    taskRecord.kind,
    stating.map(({ ref }) => ref),
  )
  tx.run(
    'DELETE FROM task_drafts WHERE (suite, task) = (SELECT suite, id FROM tasks WHERE ref = ?)',
    own.taskRef,
  )
}

/** A prompt that is no message of the erased trace came from a column, which the other rows of that file filled too. */
function isHeldByAnother(
  db: ReadDb,
  own: Erased,
  { version, importRef, packet }: Version,
  erasing: number[],
): boolean {
  const others = db.all<{ traceId: string; isAlongside: number }>(
    `SELECT trace_id AS traceId, task_version = ? AND import_ref = ? AS isAlongside FROM visible_traces
     WHERE task_ref = ? AND ref NOT IN (SELECT value FROM json_each(?) UNION SELECT trace_ref FROM erasures)`,
    version,
    importRef,
    own.taskRef,
    JSON.stringify(erasing),
  )
  const says = (traceId: string): boolean =>
    eachStep(db, traceId).some(({ text }) => text.includes(String(packet.prompt).trim()))
  const visible = db.get<{ traceId: string }>(
    'SELECT trace_id AS traceId FROM visible_traces WHERE ref = ?',
    own.ref,
  )
  const isFromColumn = !visible || !says(visible.traceId)
  return others.some(({ traceId, isAlongside }) => (isAlongside === 1 && isFromColumn) || says(traceId))
}

/** A seal's other tasks are proved with this one's leaf, which can't be worked out once its prompt is gone. */
function* sealedLeaves(db: ReadDb, taskRef: number): Remains {
  for (const { ref } of db.all<{ ref: number }>(
    'SELECT seal_ref AS ref FROM sealed_tasks WHERE task_ref = ?',
    taskRef,
  ))
    for (const task of sealedTasks(db, ref))
      if (task.taskRef === taskRef) yield [`seals ${ref}`, leafOf(task).toString('hex')]
}
