import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf } from '#core/lib/documents/source.ts'
import { unsealLines } from '#core/review/teams/packs/sealed-lines.ts'
import { openDatabase } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { createDemoVault } from '#core/storage/vault/vault.ts'
import { afterTest, scratch } from './scratch.ts'
import { suiteFolder } from './suites.ts'
import { startCore } from './vault.ts'

export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

async function opened(folder, key) {
  const { core, call } = startCore()
  const { fingerprint, owner: name } = await call('vault.unlock', { vault: folder })
  const db = openDatabase(join(folder, 'vault.db'), key, () => new Date())
  afterTest(db.close)
  return {
    ...{ name, fingerprint, folder, core, call, db },
    identity: async () => (await call('team.writeIdentity', { out: scratch() })).out,
    /** A second vault in the same state, as from a backup. */
    copy() {
      const copy = join(scratch(), 'vault')
      db.get('PRAGMA wal_checkpoint(TRUNCATE)')
      cpSync(folder, copy, { recursive: true })
      return opened(copy, key)
    },
  }
}

export function vaultOf(name: string) {
  const folder = join(scratch(), 'vault')
  const { db, key } = createDemoVault(folder, name, () => new Date())
  db.close()
  return opened(folder, key)
}

/** Two holdouts and a public task, each with a rule worth 75 points and a criterion worth 25. */
export function refundSuite() {
  const task = (split, prompt) => ({
    split,
    prompt,
    expectedEvidence: ['It names the order.'],
    pins: { model: 'acme/zebra-9' },
    checks: [
      { type: 'contains', value: 'refund', weight: 3 },
      { type: 'reviewer', id: 'tone', criterion: 'The reply is courteous.', weight: 1 },
    ],
    samples: [{ kind: 'right', answer: 'The model solution is a full refund.' }],
  })
  return suiteFolder({
    late: task(
      'holdout',
      'A parcel of violet umbrellas arrived nineteen days late at the lighthouse. Reply.',
    ),
    broken: task('holdout', 'A kettle arrived broken. Reply.'),
    wrong: task('public', 'The wrong size arrived. Reply.'),
  })
}

export const REFUND_TRACES = ['late', 'broken', 'wrong'].flatMap((task) =>
  ['acme/zebra-9', 'initech/okapi-2'].map((model) => ({
    traceId: `${task}-${model.split('/')[1]}`,
    task,
    model,
    provider: model.split('/')[0],
    messages: [
      {
        role: 'user',
        content: [{ type: 'image_url', image_url: { url: `data:image/png;base64,${PIXEL}` } }],
      },
      { role: 'assistant', content: `I am ${model.toUpperCase()}, and I have read the complaint.` },
    ],
    output: model.startsWith('acme') ? 'You will get a refund.' : 'Nothing can be done.',
  })),
)

/** A custodian with six scored traces and the reviewers enrolled. */
export async function team(...names: string[]) {
  const custodian = await vaultOf('Test lab')
  const { call } = custodian
  await call('suites.add', { path: refundSuite() })
  await call('imports.run', { suite: 'suite', paths: [scratch({ 'traces.json': REFUND_TRACES })] })
  await call('suites.score', { suite: 'suite' })
  await call('holdouts.reveal', { suite: 'suite' })
  const reviewers = await Promise.all(names.map(vaultOf))
  for (const reviewer of reviewers)
    await call('team.enrol', { file: await reviewer.identity(), fingerprint: reviewer.fingerprint })
  const queue = async (options = {}) => (await call('queues.create', { suite: 'suite', ...options })).id
  const pack = (queue, reviewer, options = {}) =>
    call('packs.make', { queue, to: reviewer.name, out: scratch(), ...options })

  /** Opens a pack at the reviewer's, and returns the items of the queue that it brings. */
  async function deliver({ out }, reviewer) {
    const received = await reviewer.call('packs.receive', { file: out, signer: custodian.fingerprint })
    await reviewer.call('holdouts.reveal', { suite: received.suite })
    const { items } = await reviewer.call('queues.open', { queue: received.queue })
    const shown = await Promise.all(items.map(({ id }) => reviewer.call('queues.trace', { item: id })))
    return {
      received,
      items: items.map((item, index) => ({ ...item, refunds: /refund/.test(shown[index].output) })),
    }
  }
  return { custodian, reviewers, queue, pack, deliver }
}

export async function returned(reviewer) {
  return (await reviewer.call('packs.return', { out: scratch() })).out
}

/** All that a pack's recipient can read of it. */
export async function plaintext(file, { db }) {
  const lines = unsealLines(file, bytesOf(readFileSync(file)), readOwner(db), () => {})
  return Buffer.concat(await Array.fromAsync(lines)).toString()
}
