import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/result.ts'
import { textsIn, vaultCorpus } from '../holdouts/corpus.ts'
import { recordExposure } from '../holdouts/exposures.ts'
import { findLeaks, type Passage, refuseLeaks } from '../holdouts/gate.ts'
import { fileText } from '../holdouts/readings.ts'
import type { Job } from '../jobs/job.ts'
import { merkleProof } from '../signing/merkle.ts'
import { requireTask } from '../suites/tasks.ts'
import { readBlob } from '../vault/blobs.ts'
import { writeFileAtomically } from '../write-file.ts'
import { taskLeaf } from './format.ts'
import { sealedTasks, sealOf, sealsHolding } from './store.ts'
import { outputFile } from './write-out.ts'

/** Writes one task as it was sealed, with the proof that it was. The other tasks appear only as salted hashes. */
export function discloseTask(
  job: Job,
  { suite, task: id, to, version, out: typed }: Params<'tasks.disclose'>,
): { out: string } {
  const { db } = job.vault
  const current = requireTask(db, suite, id)
  const seal = sealOf(db, suite, version ?? sealsHolding(db, current.taskRef).at(-1)?.version ?? '')
  const tasks = seal ? sealedTasks(db, seal.ref) : []
  const index = tasks.findIndex((each) => each.id === id)
  const task = tasks[index]
  if (!seal || !task) {
    throw new HoldfastError(
      'bad-input',
      `${id} is in no seal${version ? ` of version ${version}` : ''}, so there is nothing to prove. Seal the suite first.`,
    )
  }
  const files = (task.packet.files ?? []).map(({ sha256 }) => [sha256, readBlob(db, sha256)] as const)
  const passages = [...textsIn(task.packet), ...files.map(([, content]) => fileText(content))].map(
    (text): Passage => ({ text, place: { kind: 'task', task: id, field: 'packet' } }),
  )
  // A sealed packet can't be reworded, so another holdout's mere name, as in `replaces`, doesn't stop it.
  const leaks = findLeaks(passages, vaultCorpus(db, { suite, disclosed: id }, job))
  refuseLeaks(leaks.filter((leak) => leak.secret !== 'name'))

  const out = outputFile(typed, `${id}.disclosure.json`)
  const disclosure = {
    format: 'holdfast-disclosure-1',
    task: { id, version: task.version, packet: task.packet },
    files: Object.fromEntries(files.map(([hash, content]) => [hash, content.toString('base64')])),
    salt: task.salt,
    index,
    proof: merkleProof(
      tasks.map((each) => taskLeaf(each.salt, each)),
      index,
    ).map((hash) => hash.toString('hex')),
    sealFile: JSON.parse(seal.file),
  }
  if (current.packet.split === 'holdout') {
    db.write((tx) =>
      recordExposure(tx, task, { kind: 'export', recipient: to, reason: 'Disclosed with its proof' }),
    )
  }
  writeFileAtomically(out, `${JSON.stringify(disclosure, null, 2)}\n`, 0o600)
  return { out }
}
