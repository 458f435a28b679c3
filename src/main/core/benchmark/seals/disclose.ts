import { outputFile } from '#core/lib/files/output-file.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { merkleProof } from '#core/lib/signing/merkle.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { textsIn, vaultCorpus } from '../holdouts/corpus.ts'
import { recordExposure } from '../holdouts/exposures.ts'
import { findLeaks, type Passage, refuseLeaks } from '../holdouts/gate.ts'
import { fileText } from '../holdouts/readings.ts'
import { refuseIfSolves, solvedByIn } from '../holdouts/solved-by.ts'
import { requireTask } from '../tasks/tasks.ts'
import { type Proof, taskLeaf } from './format.ts'
import { leafOf, type SealedTask, sealedTasks, sealOf, sealsHolding } from './store.ts'

/** Writes one task as it was sealed, with the proof that it was. The other tasks appear only as salted hashes. */
export function discloseTask(
  job: Job,
  { suite, task: id, to, version, out: typed }: Params<'tasks.disclose'>,
): Output<'tasks.disclose'> {
  const { db } = job.vault
  const current = requireTask(db, suite, id)
  const seal = sealOf(db, suite, version ?? sealsHolding(db, current.taskRef).at(-1)?.suiteVersion ?? '')
  const tasks = seal ? sealedTasks(db, seal.ref) : []
  const index = tasks.findIndex((each) => each.id === id)
  const task = tasks[index]
  if (!seal || !task) {
    throw new HoldfastError(
      'bad-input',
      `${id} is in no seal${version ? ` of version ${version}` : ''}, so there is nothing to prove. Seal the suite first.`,
    )
  }
  const files = filesOf(db, task.packet)
  refuseOthersSecrets(job, suite, id, packetPassages(id, task.packet, files))
  const solved = solvedByIn(db)([{ ...current, version: task.version }])
  refuseIfSolves(id, solved, 'Nothing was written. Disclose it once it gives away only retired tasks.')

  const out = outputFile(typed, `${id}.disclosure.json`)
  const disclosure = {
    format: 'holdfast-disclosure-1',
    task: { id, version: task.version, packet: task.packet },
    files,
    ...proofOf(seal.file, tasks, index),
  }
  // The task may be public now, and its sealed version still a secret.
  if (current.packet.split === 'holdout' || task.packet.split === 'holdout') {
    db.write((tx) =>
      recordExposure(tx, task, { kind: 'export', recipient: to, reason: 'Disclosed with its proof' }),
    )
  }
  writeFileAtomically(out, `${JSON.stringify(disclosure, null, 2)}\n`, 0o600)
  return {
    out,
    taskVersion: task.version,
    suiteVersion: seal.summary.version,
    edited: task.version < current.version,
  }
}

export function proofOf(sealFile: string, tasks: SealedTask[], index: number): Proof {
  const task = tasks[index] as SealedTask
  const leaves = tasks.map(leafOf)
  if (!taskLeaf(task.salt, task).equals(leafOf(task)))
    throw new HoldfastError(
      'bad-input',
      `The prompt of ${task.id} was erased after it was sealed, so the task can't be proved.`,
    )
  return {
    salt: task.salt,
    index,
    proof: merkleProof(leaves, index).map((hash) => hash.toString('hex')),
    sealFile: JSON.parse(sealFile),
  }
}

/** By their SHA-256, in base64. */
export function filesOf(db: ReadDb, { files = [] }: TaskPacket): Record<string, string> {
  return Object.fromEntries(files.map(({ sha256 }) => [sha256, readBlob(db, sha256).toString('base64')]))
}

export function packetPassages(task: string, packet: TaskPacket, files: Record<string, string>): Passage[] {
  const texts = Object.values(files).map((content) => fileText(Buffer.from(content, 'base64')))
  return [...textsIn(packet), ...texts].map((text) => ({
    text,
    place: { kind: 'task', task, field: 'packet' },
  }))
}

/**
 * Refuses if the text gives away another holdout. That holdout's id alone, as in `replaces`, is let through: a sealed
 * task can't be reworded.
 */
export function refuseOthersSecrets(job: Job, suite: string, disclosed: string, passages: Passage[]): void {
  const leaks = findLeaks(passages, vaultCorpus(job.vault.db, { suite, disclosed }, job))
  refuseLeaks(leaks.filter((leak) => leak.secret !== 'name'))
}
