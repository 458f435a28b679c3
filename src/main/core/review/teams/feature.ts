import { requireTrace } from '#core/benchmark/traces/list.ts'
import { fingerprintOf } from '#core/lib/signing/ssh-signature.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Person } from '#shared/api/teams.ts'
import { spokenFingerprint } from '#shared/model/fingerprint.ts'
import { refuseIfReceived } from '../grades/received.ts'
import { saveGrade } from '../grades/save-grade.ts'
import { readRoster, rosterEntry, seenBy } from './holdings.ts'
import { listReceived, packLog, packRecord, receivedRecord, sentRecord } from './packs/store.ts'
import { purgeRecord, receiptRecord } from './purge/store.ts'
import { reassign } from './reassign.ts'
import { refuseIfRevoked, revocationRecord, revoke } from './revocations.ts'
import { enrol, enrolmentRecord, hasFingerprint, requireMember } from './roster.ts'
import { commissionRecord, sentTaskRecord } from './verification/store.ts'

// Loaded on demand, because it brings in the age library, which no other command should wait for.
const identityFiles = (): Promise<typeof import('./identity-file.ts')> => import('./identity-file.ts')

function personOf(name: string, fingerprint: string): Person {
  return { name, fingerprint, spoken: spokenFingerprint(fingerprint) }
}

export const teamFeature = {
  methods: {
    async 'team.writeIdentity'({ db }, { out }) {
      const owner = readOwner(db())
      const file = await (await identityFiles()).writeIdentity(owner, out)
      return { ...personOf(owner.name, owner.fingerprint), out: file }
    },

    async 'team.readIdentity'(_, { file }) {
      const { name, publicKey } = await (await identityFiles()).readIdentity(file)
      return personOf(name, fingerprintOf(publicKey))
    },

    async 'team.enrol'({ write }, { file, fingerprint: expected, name: alias }) {
      const identity = await (await identityFiles()).readIdentity(file)
      if (expected !== undefined && !hasFingerprint(identity, expected)) {
        // It omits the file's own, which users would paste back instead of asking the sender.
        throw new HoldfastError(
          'blocked',
          `${file} does not have the fingerprint ${expected}. Nobody was enrolled. Ask its owner for theirs again, by another route than the file.`,
        )
      }
      const { name, fingerprint } = write((tx) => {
        refuseIfRevoked(tx, fingerprintOf(identity.publicKey), 'they need a new vault and its identity file')
        return enrol(tx, identity, alias)
      })
      return personOf(name, fingerprint)
    },

    'team.roster': ({ db }) => readRoster(db()),

    'team.member'({ db }, { name }) {
      const member = requireMember(db(), name)
      return { ...rosterEntry(db(), member), holdouts: seenBy(db(), member) }
    },

    'team.reassign': ({ write }, params) => write((tx) => reassign(tx, params)),

    'team.revoke': ({ write }, { name, reason }) =>
      write((tx) => {
        revoke(tx, requireMember(tx, name), reason)
        return rosterEntry(tx, requireMember(tx, name))
      }),

    'suites.accept': asJob(async () => (await import('./verification/accept.ts')).acceptAttestation),

    'packs.sendTasks': asJob(async () => (await import('./verification/tasks-pack.ts')).sendTasks),

    'packs.make': asJob(async () => (await import('./packs/make.ts')).makePack),

    'packs.receive': asJob(async () => (await import('./packs/receive.ts')).receivePack),

    'packs.return': asJob(async () => (await import('./packs/return.ts')).returnPack),

    'packs.purge': asJob(async () => (await import('./purge/purge-job.ts')).purgeJob),

    'packs.list': ({ db }) => ({
      received: listReceived(db()).map(({ person: _, ...work }) => work),
      log: packLog(db()),
    }),

    'grades.import': asJob(async () => (await import('./csv/import-grades.ts')).importGrades),

    'grades.export': asJob(async () => (await import('./csv/export-grades.ts')).exportGrades),

    'agreement.measure': asJob(async () => (await import('./agreement/measure.ts')).measureAgreement),

    'agreement.queue': asJob(async () => (await import('./agreement/disputes.ts')).queueDisputes),

    'agreement.decide': ({ write }, { traceId, ...grade }) =>
      write((tx) => {
        const { ref } = requireTrace(tx, traceId)
        refuseIfReceived(tx, ref)
        return saveGrade(tx, ref, grade, { final: true })
      }),
  },
  records: [
    enrolmentRecord,
    revocationRecord,
    packRecord,
    sentRecord,
    receivedRecord,
    sentTaskRecord,
    commissionRecord,
    purgeRecord,
    receiptRecord,
  ],
} satisfies Feature
