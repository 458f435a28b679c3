import { randomBytes } from 'node:crypto'
import { acceptanceOf, attest, ownStatement } from '#core/benchmark/tasks/attestations.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import { outputFile } from '#core/lib/files/output-file.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { prepareBlob, putBlob } from '#core/storage/database/blobs.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import {
  type AttestationBody,
  type SignedAttestation,
  saltedDigest,
  signedAttestation,
} from './attestation-file.ts'
import { checkSuite } from './check-suite.ts'
import { chosenTasks, forEachTask, triableTasks } from './each-task.ts'
import { agreementOf, ownOutcomes, replicationOf } from './outcomes.ts'
import { CHANGED_ENVIRONMENT, keepAgreements } from './replicate.ts'

type Work = Pick<Params<'suites.attest'>, 'suite' | 'role' | 'repeats'>
type Found = Omit<AttestationBody['tasks'][number], 'digest'>

/** Does a role's work on this vault's copy of the tasks, and signs what it found, for the custodian. */
export async function attestSuite(
  job: Job,
  params: Params<'suites.attest'>,
): Promise<Output<'suites.attest'>> {
  const { db } = job.vault
  const { suite, role } = params
  const tasks = (role === 'author' ? chosenTasks : triableTasks)(db, suite, params.tasks)
  if (tasks.length === 0) throw new HoldfastError('bad-input', `${suite} has no tasks.`)
  const out = outputFile(params.out, `${suite}-${role}.attestation.json`)
  const { text, failed } = await signFindings(job, params, tasks)
  writeFileAtomically(out, text)
  return { out, role, fingerprint: readOwner(db).fingerprint, tasks: tasks.length, failed }
}

/** The text of an attestation file, and the tasks that didn't pass. */
export async function signFindings(
  job: Job,
  work: Work,
  tasks: CurrentTask[],
): Promise<{ text: string; failed: string[] }> {
  const { db } = job.vault
  const { role } = work
  const found = await findings(job, work, tasks)
  const { name, environment } = ownStatement(
    db,
    role,
    role === 'grader-replicator' ? CHANGED_ENVIRONMENT : undefined,
  )
  const salt = randomBytes(16).toString('hex')
  const attested = tasks.map(({ packet }, index) => ({
    digest: saltedDigest(salt, packet),
    ...(found[index] as Found),
  }))
  const signedAt = job.clock().toISOString()
  return {
    text: signedAttestation(readOwner(db).seed, { role, name, environment, signedAt, salt, tasks: attested }),
    failed: tasks.filter((_, index) => !found[index]?.ok).map(({ id }) => id),
  }
}

async function findings(job: Job, { suite, role, repeats }: Work, tasks: CurrentTask[]): Promise<Found[]> {
  if (role === 'author') return tasks.map(() => ({ ok: true }))
  if (role === 'verifier') {
    const report = await checkSuite(job, { suite, repeats, tasks: tasks.map(({ id }) => id) })
    return tasks.map(({ id }) => ({
      ok: report.findings.every(({ task, severity }) => task !== id || severity === 'warning'),
    }))
  }
  return forEachTask(
    job,
    { suite, label: 'Grading the solutions' },
    tasks,
    async (sandboxed, { packet }) => ({
      ok: true,
      outcomes: (await ownOutcomes(sandboxed, packet, true)).map(({ passed }) => Number(passed)).join(''),
    }),
  )
}

/**
 * Stores someone else's signed attestation of some of `candidates`. A grader-replicator's results are compared with a
 * grading made here.
 */
export async function recordAttestation(
  job: Job,
  suite: string,
  candidates: CurrentTask[],
  { file, text, attestation, name, fingerprint }: SignedAttestation,
): Promise<Omit<Output<'suites.accept'>, 'signerConfirmed'>> {
  const { db } = job.vault
  const { role, environment, salt } = attestation
  const byDigest = new Map(attestation.tasks.map((each) => [each.digest, each]))
  const wordOn = ({ packet }: CurrentTask): Found | undefined => byDigest.get(saltedDigest(salt, packet))
  const tasks = candidates.filter(wordOn)
  if (tasks.length === 0)
    throw new HoldfastError(
      'bad-input',
      `${file} is about none of the tasks of ${suite} as they are now. A task that changes must be attested again.`,
    )
  const agreements =
    role === 'grader-replicator'
      ? await forEachTask(
          job,
          { suite, label: 'Grading the solutions here' },
          tasks,
          async (sandboxed, task) =>
            agreementOf(
              task.id,
              await ownOutcomes(sandboxed, task.packet, false),
              [...(wordOn(task)?.outcomes ?? '')].map((bit) => bit === '1'),
            ),
        )
      : null
  const by = { role, name, fingerprint, environment, ok: true, agreed: null, compared: null }
  const isCompared = (_: unknown, index: number): boolean => Boolean(agreements?.[index]?.compared)
  db.write((tx) => {
    const blob = putBlob(tx, prepareBlob(text))
    if (agreements) keepAgreements(tx, tasks.filter(isCompared), agreements.filter(isCompared), by, blob)
    else for (const task of tasks) attest(tx, task, { ...by, ok: wordOn(task)?.ok === true }, blob)
  })
  return {
    role,
    name,
    fingerprint,
    tasks: tasks.length,
    unmatched: attestation.tasks.length - new Set(tasks.map(wordOn)).size,
    failed: tasks.filter((task, index) => !(agreements?.[index] ?? wordOn(task))?.ok).map(({ id }) => id),
    accepted: chosenTasks(db, suite, undefined).filter((task) => acceptanceOf(db, task).accepted).length,
    replication: agreements && replicationOf(environment, agreements.filter(isCompared)),
  }
}
