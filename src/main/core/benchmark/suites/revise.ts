import { canonicalJson } from '#core/lib/signing/canonical.ts'
import { type PreparedBlob, putBlob } from '#core/storage/database/blobs.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { recordExposure } from '../holdouts/exposures.ts'
import { sealOf } from '../seals/store.ts'
import { isDrafted, underRubric } from '../tasks/drafted.ts'
import { findSuite, type SuiteDefinition, saveSuite } from '../tasks/suites.ts'
import { addTaskVersion, type CurrentTask, currentTasks, findTask } from '../tasks/tasks.ts'
import { checkFlaws, refuseMistakes, toMistake } from './mistakes.ts'

export interface WrittenTask {
  id: string
  packet: TaskPacket
  /** The content of files that the vault may not hold yet. */
  blobs: PreparedBlob[]
}

export interface Revision {
  added: string[]
  changed: string[]
  madePublic: string[]
}

/** Every change to a suite or its tasks by a custodian comes through here, so that a seal or a reference task holds. */
export function reviseSuite(tx: WriteDb, suite: SuiteDefinition, written: WrittenTask[]): Revision {
  const before = findSuite(tx, suite.id)
  const rubricChanged = canonicalJson(before?.rubric ?? {}) !== canonicalJson(suite.rubric ?? {})
  const drafted = (rubricChanged ? currentTasks(tx, suite.id) : []).filter(
    ({ id, packet }) => isDrafted(packet) && !packet.reference && written.every((task) => task.id !== id),
  )
  const tasks = [
    ...written,
    ...drafted.map(({ id, packet }) => ({ id, packet: underRubric(packet, suite.rubric), blobs: [] })),
  ]
  const changes = tasks.flatMap((task) => {
    const current = findTask(tx, suite.id, task.id)
    const packet = { ...task.packet, canary: task.packet.canary ?? current?.packet.canary }
    return current && canonicalJson(current.packet) === canonicalJson(packet)
      ? []
      : [{ ...task, packet, current }]
  })
  refuseUnderSeal(
    tx,
    suite,
    before,
    changes[0] ? `the task ${changes[0].id}` : rubricChanged ? 'its rubric' : null,
  )
  for (const { current } of changes) refuseIfReference(current)

  if (!before || canonicalJson(before) !== canonicalJson(suite)) saveSuite(tx, suite)
  const revision: Revision = { added: [], changed: [], madePublic: [] }
  for (const { id, packet, blobs, current } of changes) {
    for (const blob of blobs) putBlob(tx, blob)
    const saved = addTaskVersion(tx, suite.id, id, packet)
    revision[current ? 'changed' : 'added'].push(id)
    if (current?.packet.split === 'holdout' && packet.split === 'public') {
      recordExposure(tx, saved, { kind: 'export', recipient: 'anyone', reason: 'Made public' })
      revision.madePublic.push(id)
    }
  }
  if (rubricChanged) refuseOrphanedChecks(tx, suite)
  return revision
}

function refuseUnderSeal(
  tx: WriteDb,
  suite: SuiteDefinition,
  before: SuiteDefinition | undefined,
  change: string | null,
): void {
  if (!sealOf(tx, suite.id, suite.version)) return
  const sealed = `Version ${suite.version} of ${suite.id} is sealed`
  if (before?.version !== suite.version) {
    throw new HoldfastError(
      'bad-input',
      `${sealed}, and the suite has since moved on to ${before?.version}. Give it a version that it has not had.`,
    )
  }
  if (change)
    throw new HoldfastError(
      'bad-input',
      `${sealed}, so ${change} can't change. Give the suite a new version first. Nothing was changed.`,
    )
}

function refuseIfReference(task: CurrentTask | undefined): void {
  if (task?.packet.reference) {
    throw new HoldfastError(
      'bad-input',
      `${task.id} is a reference task, which is read-only. Copy it under another id and edit the copy.`,
    )
  }
}

function refuseOrphanedChecks(tx: WriteDb, suite: SuiteDefinition): void {
  refuseMistakes(
    currentTasks(tx, suite.id).flatMap(({ id, packet }) =>
      checkFlaws(packet.checks ?? [], suite.rubric ?? {}).map((flaw) => ({
        ...toMistake(flaw),
        file: `the task ${id}`,
      })),
    ),
  )
}
