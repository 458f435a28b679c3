import { principalOf } from '#core/lib/signing/ssh-format.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReturnedPack } from '#shared/api/teams.ts'
import { decisionsToReturn } from '../../findings/in-packs.ts'
import { gradeBodies } from '../../grades/grades.ts'
import { preferenceBodies } from '../../grades/preferences.ts'
import { noteBodies } from '../../notes/notes.ts'
import { refuseIfRevoked } from '../revocations.ts'
import { listMembers, type Member } from '../roster.ts'
import { returnResult } from '../verification/result-pack.ts'
import { commissionOf } from '../verification/store.ts'
import { choosePackFile, writePack } from './envelope.ts'
import type { ReturnedTrace } from './format.ts'
import { listReceived, logPack } from './store.ts'

interface Held {
  ref: number
  alias: string
  digests: string | null
}

export async function returnPack(job: Job, params: Params<'packs.return'>): Promise<ReturnedPack> {
  const { db } = job.vault
  const owner = readOwner(db)
  const { suite, person, traces, graded } = chooseWork(db, params.suite)
  const to = listMembers(db).find((member) => member.ref === person) as Member
  refuseIfRevoked(db, to.fingerprint, 'nothing is sent to it')
  const out = choosePackFile(params.out, `from-${principalOf(owner.name)}`, job.clock())
  const commission = commissionOf(db, suite)
  if (commission) return returnResult(job, commission, to, out)
  const held = db.all<Held>(
    `SELECT t.ref, t.trace_id AS alias, digests FROM received_traces r JOIN traces t ON t.ref = r.trace_ref
     WHERE t.suite = ? AND r.identity_ref = ? ORDER BY r.ref`,
    suite,
    person,
  )
  let returned = 0
  function* entries(): Generator<[string, ReturnedTrace]> {
    for (const [done, trace] of held.entries()) {
      job.progress({ label: 'Packing grades', done, total: held.length })
      const work = db.snapshot((at) => workOn(at, trace, owner.ref))
      if (
        work.grades.length + work.notes.length + work.preferences.length + (work.findings?.length ?? 0) ===
        0
      )
        continue
      returned += 1
      yield [trace.alias, work]
    }
    if (returned === 0)
      throw new HoldfastError('bad-input', `You have not graded or noted anything in ${suite} yet.`)
  }
  await writePack(out, owner, {
    to: to.identity,
    about: { kind: 'grades' },
    entries: entries(),
    onWhole: (digest) =>
      db.write((tx) => logPack(tx, 'returned', { digest, person, suite, traces: returned })),
  })
  return { out, to: to.name, traces, graded, role: null, tasks: 0, failed: [] }
}

function chooseWork(db: ReadDb, suite: string | undefined): ReturnType<typeof listReceived>[number] {
  const all = listReceived(db)
  const [work, ...others] = all.filter((each) => each.suite === (suite ?? each.suite))
  if (work && others.length === 0) return work
  if (all.length === 0)
    throw new HoldfastError('not-found', 'This vault has opened no pack, so it has nothing to return.')
  const suites = all.map((each) => each.suite).join(', ')
  throw new HoldfastError('bad-input', `Name a suite that came in a pack: ${suites}.`)
}

function workOn(db: ReadDb, { ref, alias, digests }: Held, owner: number): ReturnedTrace {
  const notes = noteBodies(db, ref, owner)
  const images = notes.flatMap((note) => note.images.map(({ blob }) => blob))
  // A pair that was shown both ways round is listed twice, which a merge passes over.
  const opponents = db.all<{ ref: number; alias: string }>(
    `SELECT DISTINCT t.ref, t.trace_id AS alias
     FROM preferences p JOIN received_traces r ON r.trace_ref = p.b_ref JOIN traces t ON t.ref = p.b_ref
     WHERE p.a_ref = ? AND p.identity_ref = ?`,
    ref,
    owner,
  )
  return {
    alias,
    digests: JSON.parse(digests ?? 'null'),
    grades: gradeBodies(db, ref, owner).filter((grade) => !grade.final),
    notes,
    findings: decisionsToReturn(db, ref),
    images: Object.fromEntries(images.map((blob) => [blob, readBlob(db, blob).toString('base64')])),
    preferences: opponents.map((other) => ({
      against: other.alias,
      entries: preferenceBodies(db, [ref, other.ref], owner),
    })),
  }
}
