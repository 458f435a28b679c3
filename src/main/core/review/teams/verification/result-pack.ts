import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { parsed } from '#core/lib/documents/parse-with-schema.ts'
import { recordAttestation, signFindings } from '#core/sources/acceptance/attest.ts'
import { checkAttestation } from '#core/sources/acceptance/attestation-file.ts'
import { triableTasks } from '#core/sources/acceptance/each-task.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { ReceivedPack, ReturnedPack } from '#shared/api/teams.ts'
import { type VerifiedPack, writePack } from '../packs/envelope.ts'
import { refusal } from '../packs/sealed-lines.ts'
import { logPack } from '../packs/store.ts'
import type { Member } from '../roster.ts'
import { resultHead } from './format.ts'
import { type Commission, wasSent } from './store.ts'

const REPEATS = 3

/** Does the role's work on the tasks that were sent, and packs the signed result. */
export async function returnResult(
  job: Job,
  { suite, origin, role }: Commission,
  to: Member,
  out: string,
): Promise<ReturnedPack> {
  const { db } = job.vault
  const tasks = triableTasks(db, suite, undefined)
  const { text, failed } = await signFindings(job, { suite, role, repeats: REPEATS }, tasks)
  const about = { kind: 'attestation', suite: origin, attestation: text }
  await writePack(out, readOwner(db), {
    to: to.identity,
    about,
    entries: [],
    onWhole: (digest) =>
      db.write((tx) =>
        logPack(tx, 'result-returned', { digest, person: to.ref, suite, traces: tasks.length }),
      ),
  })
  return { out, to: to.name, traces: 0, graded: 0, role, tasks: tasks.length, failed }
}

export async function mergeResult(job: Job, pack: VerifiedPack, sender: Member): Promise<ReceivedPack> {
  const { db } = job.vault
  const { suite, attestation: text } = parsed(resultHead, pack.about, pack.file)
  const signed = checkAttestation(pack.file, text, sender.fingerprint)
  const { role } = signed.attestation
  const asked = currentTasks(db, suite).filter(({ taskRef }) => wasSent(db, sender.ref, taskRef, role))
  if (asked.length === 0)
    throw refusal(
      { reason: 'not-assigned' },
      `${pack.file} is a result as ${role} of ${suite}, which this vault never asked of ${sender.name}.`,
    )
  const result = await recordAttestation(job, suite, asked, { ...signed, name: sender.name })
  db.write((tx) =>
    logPack(tx, 'result-merged', { digest: pack.digest, person: sender.ref, suite, traces: result.tasks }),
  )
  return { kind: 'attestation', file: pack.file, from: sender.name, suite, ...result, signerConfirmed: true }
}
