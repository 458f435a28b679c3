import type { z } from 'zod'
import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { exposeSolved, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { reviseSuite, type WrittenTask } from '#core/benchmark/suites/revise.ts'
import { taskSchema } from '#core/benchmark/suites/schema.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { parsed } from '#core/lib/documents/parse-with-schema.ts'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { principalOf } from '#core/lib/signing/ssh-format.ts'
import { triableTasks } from '#core/sources/acceptance/each-task.ts'
import { type PreparedBlob, prepareBlob, readBlob } from '#core/storage/database/blobs.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReceivedPack, SentTasks } from '#shared/api/teams.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { choosePackFile, type VerifiedPack, writePack } from '../packs/envelope.ts'
import { logPack, refuseToPassOn } from '../packs/store.ts'
import { refuseIfRevoked } from '../revocations.ts'
import { type Member, requireMember } from '../roster.ts'
import { tasksEntry, tasksHead } from './format.ts'
import { recordCommission, recordSentTask } from './store.ts'

/** Packs whole tasks, with their hidden tests and solutions, for someone to try in a vault of their own. */
export async function sendTasks(job: Job, params: Params<'packs.sendTasks'>): Promise<SentTasks> {
  const { db } = job.vault
  const { role } = params
  const { id: suite, title, rubric } = requireSuite(db, params.suite)
  const to = requireMember(db, params.to)
  refuseIfRevoked(db, to.fingerprint, 'nothing is sent to it')
  refuseToPassOn(db, suite)
  const tasks = triableTasks(db, suite, params.tasks)
  const holdouts = tasks.filter(({ packet }) => packet.split === 'holdout')
  const solved = solvedByIn(db, new Set(tasks.map(({ taskRef }) => taskRef)))(tasks)
  function* entries(): Generator<[string, z.input<typeof tasksEntry>]> {
    const packed = new Set<string>()
    for (const [done, { id, packet }] of tasks.entries()) {
      for (const { sha256: hash } of packet.files ?? []) {
        job.progress({ label: 'Packing tasks', done, total: tasks.length })
        if (!packed.has(hash)) yield [id, { content: readBlob(db, hash).toString('base64') }]
        packed.add(hash)
      }
      // A reference task is read-only, so a later pack couldn't update it.
      yield [id, { id, packet: { ...packet, reference: undefined, replaces: undefined } }]
    }
  }
  const out = choosePackFile(params.out, `${role}-${principalOf(to.name)}`, job.clock())
  const about = {
    kind: 'tasks',
    role,
    suite: { id: suite, title, rubric },
    madeAt: job.clock().toISOString(),
  }
  await writePack(out, readOwner(db), {
    to: to.identity,
    about,
    entries: entries(),
    onWhole: (digest) =>
      db.write((tx) => {
        for (const task of holdouts)
          recordExposure(tx, task, {
            kind: 'export',
            recipient: to.name,
            reason: `Sent in a pack to its ${role}`,
          })
        exposeSolved(tx, solved, { kind: 'export', recipient: to.name })
        for (const task of tasks) recordSentTask(tx, to.ref, task, role)
        logPack(tx, `${role}-asked`, { digest, person: to.ref, suite, traces: tasks.length })
      }),
  })
  return { out, to: to.name, role, tasks: tasks.length, holdouts: holdouts.length + solved.length }
}

/** Stores the tasks and runs nothing. */
export async function openTasks(job: Job, pack: VerifiedPack, sender: Member): Promise<ReceivedPack> {
  const { role, suite: origin } = parsed(tasksHead, pack.about, pack.file)
  const suite = `${origin.id.slice(0, 70)}-${role}-${sha256(`${sender.fingerprint} ${origin.id}`).slice(0, 8)}`
  const contents = new Map<string, PreparedBlob>()
  const tasks: WrittenTask[] = []
  for await (const entry of pack.entries(tasksEntry, 'Opening tasks')) {
    if ('content' in entry) {
      const blob = prepareBlob(Buffer.from(entry.content, 'base64'))
      contents.set(blob.hash, blob)
      continue
    }
    const { files = [], ...fields } = entry.packet
    const place = `${pack.file}, task ${entry.id}`
    // It is checked, and kept as it came: the result names the task by its digest.
    parsed(taskSchema, { ...fields, retirementStatus: undefined }, place)
    const blobs = files.map(({ path, sha256: hash }) => {
      const blob = contents.get(hash)
      if (!blob) throw new HoldfastError('bad-input', `${place}: its file ${path} is not in the pack.`)
      return blob
    })
    tasks.push({ id: entry.id, packet: entry.packet as unknown as TaskPacket, blobs })
  }
  job.vault.db.write((tx) => {
    const title = `${origin.title}, from ${sender.name}`
    reviseSuite(tx, { id: suite, title, version: '1', rubric: origin.rubric }, tasks)
    recordCommission(tx, { suite, person: sender.ref, origin: origin.id, role })
    logPack(tx, 'tasks-opened', { digest: pack.digest, person: sender.ref, suite, traces: tasks.length })
  })
  const needsPreparing = tasks.some(({ packet }) => packet.coding?.prepare)
  return {
    kind: 'tasks',
    file: pack.file,
    from: sender.name,
    suite,
    role,
    tasks: tasks.length,
    needsPreparing,
  }
}
