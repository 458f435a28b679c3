import { statSync } from 'node:fs'
import type { ByteSource } from '#core/lib/documents/source.ts'
import { resolvePath } from '#core/lib/files/paths.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import { diskFile, uploadedFile } from '#core/sources/importers/find-files.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import type { Problem } from '#shared/api/problem.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReceivedPack } from '#shared/api/teams.ts'
import type { Identity } from '../identity.ts'
import { mergeReceipt } from '../purge/receipt.ts'
import { refuseIfRevoked } from '../revocations.ts'
import { enrol, hasFingerprint, isNameTaken, type Member, memberWithKey } from '../roster.ts'
import { mergeResult } from '../verification/result-pack.ts'
import { openTasks } from '../verification/tasks-pack.ts'
import { type VerifiedPack, verifyPack } from './envelope.ts'
import { mergeGrades } from './merge.ts'
import { openAssignment } from './open.ts'
import { refusal } from './sealed-lines.ts'

const TAKERS = new Map<string, (job: Job, pack: VerifiedPack, sender: Member) => Promise<ReceivedPack>>([
  ['assignment', openAssignment],
  ['grades', mergeGrades],
  ['tasks', openTasks],
  ['attestation', mergeResult],
  ['receipt', mergeReceipt],
])

export async function receivePack(
  job: Job,
  { file, uploadBytes, signer }: Params<'packs.receive'>,
): Promise<ReceivedPack> {
  const found =
    uploadBytes === undefined ? onDisk(resolvePath(file)) : uploadedFile(job, 0, file, uploadBytes)
  const bytes = await found.open()
  return receive(job, found.path, bytes, signer).finally(bytes.close)
}

function onDisk(file: string): ReturnType<typeof diskFile> {
  const stats = statSync(file)
  if (!stats.isFile()) throw new HoldfastError('bad-input', `${file} is not a file. Name the pack itself.`)
  return diskFile(file, stats.size)
}

async function receive(
  job: Job,
  file: string,
  bytes: ByteSource,
  signer: string | undefined,
): Promise<ReceivedPack> {
  const { db } = job.vault
  const requireKnown = (from: Identity, kind: string): void => {
    const signedBy = `${file} is signed by "${from.name}"`
    // The other kinds answer a pack that this vault made, so their signer is enrolled already or is a stranger.
    const confirmable = kind === 'assignment' || kind === 'tasks'
    const refuse = (said: string | Problem): HoldfastError => refusal({ reason: 'unknown-signer' }, said)
    if (signer !== undefined && !hasFingerprint(from, signer))
      throw refuse(`${signedBy}, with another key than ${signer}.`)
    refuseIfRevoked(db, fingerprintOf(from.publicKey), `${file} was refused`)
    if (memberWithKey(db, from.publicKey) || (confirmable && signer !== undefined)) return
    if (!confirmable) throw refuse(`${signedBy}, a signer unknown to this vault.`)
    // The message omits the fingerprint. Otherwise users would paste it back instead of asking the sender.
    throw refuse({
      message: `${file} is signed by "${from.name}", a signer unknown to this vault.`,
      remedy: { code: 'confirm-signer' },
    })
  }
  const pack = await verifyPack(file, bytes, readOwner(db), job, requireKnown)
  const { kind } = pack.about
  const take = TAKERS.get(kind)
  if (!take) {
    throw new HoldfastError(
      'bad-input',
      `${file} is a pack of the kind "${kind}". Update Holdfast to open it.`,
    )
  }
  const { name, publicKey } = pack.from
  const distinct = `${name.slice(0, 400)} (${fingerprintOf(publicKey).slice(7, 15)})`
  const sender = db.write((tx) => enrol(tx, pack.from, isNameTaken(tx, name) ? distinct : name))
  return take(job, pack, sender)
}
