import type { teamMethods } from '#shared/api/teams.ts'
import { HoldfastError } from '#shared/result.ts'
import type { Handlers } from '../context.ts'
import { saveGrade } from '../review/save-grade.ts'
import { fingerprintOf } from '../signing/ssh-signature.ts'
import { requireTrace } from '../traces/list.ts'
import { readOwner } from '../vault/owner.ts'
import { listReceived, packLog, readRoster, refuseIfReceived } from './packs/store.ts'
import { enrol, hasFingerprint } from './roster.ts'

// It brings age with it, which no other command should wait for.
const identityFiles = (): Promise<typeof import('./identity-file.ts')> => import('./identity-file.ts')

export const teamHandlers: Handlers<typeof teamMethods> = {
  async 'team.writeIdentity'({ db }, { out }) {
    const owner = readOwner(db())
    const file = await (await identityFiles()).writeIdentity(owner, out)
    return { name: owner.name, fingerprint: owner.fingerprint, out: file }
  },

  async 'team.readIdentity'(_, { file }) {
    const { name, publicKey } = await (await identityFiles()).readIdentity(file)
    return { name, fingerprint: fingerprintOf(publicKey) }
  },

  async 'team.enrol'({ write }, { file, fingerprint: expected, name: alias }) {
    const identity = await (await identityFiles()).readIdentity(file)
    if (expected !== undefined && !hasFingerprint(identity, expected)) {
      const found = fingerprintOf(identity.publicKey)
      throw new HoldfastError(
        'blocked',
        `${file} has the fingerprint ${found}, not ${expected}. Nobody was enrolled.`,
      )
    }
    const { name, fingerprint } = write((tx) => enrol(tx, identity, alias))
    return { name, fingerprint }
  },

  'team.roster': ({ db }) => readRoster(db()),

  'packs.make': ({ runJob }, params) => runJob('makePack', params),

  'packs.receive': ({ runJob }, params) => runJob('receivePack', params),

  'packs.return': ({ runJob }, params) => runJob('returnPack', params),

  'packs.list': ({ db }) => ({
    received: listReceived(db()).map(({ person: _, ...work }) => work),
    log: packLog(db()),
  }),

  'grades.import': ({ runJob }, params) => runJob('importGrades', params),

  'grades.export': ({ runJob }, params) => runJob('exportGrades', params),

  'agreement.measure': ({ runJob }, params) => runJob('measureAgreement', params),

  'agreement.queue': ({ runJob }, params) => runJob('queueDisputes', params),

  'agreement.decide': ({ write }, { traceId, ...grade }) =>
    write((tx) => {
      const { ref } = requireTrace(tx, traceId)
      refuseIfReceived(tx, ref)
      return saveGrade(tx, ref, grade, { final: true })
    }),
}
