import { randomBytes } from 'node:crypto'
import { outputFile } from '#core/lib/files/output-file.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { signJson } from '#core/lib/signing/signed-json.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { vaultCorpus } from '../holdouts/corpus.ts'
import { findLeaks, refuseLeaks, suitePassages } from '../holdouts/gate.ts'
import { requireSuite } from '../tasks/suites.ts'
import { currentTasks } from '../tasks/tasks.ts'
import { SEAL_NAMESPACE } from './format.ts'
import { keepSeal, rootOf, type StoredSeal, sealOf } from './store.ts'

export function sealSuite(job: Job, params: Params<'suites.seal'>): Output<'suites.seal'> {
  const { db } = job.vault
  const suite = requireSuite(db, params.suite)
  refuseLeaks(findLeaks(suitePassages(suite), vaultCorpus(db, { suite: suite.id }, job)))
  const out = outputFile(params.out, `${suite.id}-${suite.version}.seal.json`)
  const { file, summary } = db.write((tx) => sealCurrentVersion(tx, suite.id))
  writeFileAtomically(out, file)
  return { ...summary, out, fingerprint: readOwner(db).fingerprint }
}

export function sealCurrentVersion(tx: WriteDb, suite: string): StoredSeal {
  const { version, rubric = {} } = requireSuite(tx, suite)
  const existing = sealOf(tx, suite, version)
  if (existing) return existing
  // Ordered by their random salts, so that a leaf's place says nothing about the task.
  const tasks = currentTasks(tx, suite)
    .map((task) => ({ ...task, salt: randomBytes(32).toString('hex') }))
    .sort((a, b) => (a.salt < b.salt ? -1 : 1))
  if (tasks.length === 0) throw new HoldfastError('bad-input', `The suite ${suite} has no tasks to seal.`)
  const seal = { suite, version, rubric, tasks: tasks.length, root: rootOf(tasks), sealedAt: tx.now }
  const signature = signJson(readOwner(tx).seed, SEAL_NAMESPACE, seal)
  keepSeal(tx, { format: 'holdfast-seal-1', seal, signature }, tasks)
  return sealOf(tx, suite, version) as StoredSeal
}
