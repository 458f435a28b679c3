import { recordExposure } from '#core/benchmark/holdouts/exposures.ts'
import { keepSightings } from '#core/benchmark/holdouts/sightings.ts'
import { refuseIfSolves, solvedByIn } from '#core/benchmark/holdouts/solved-by.ts'
import { filesOf, packetPassages, proofOf, refuseOthersSecrets } from '#core/benchmark/seals/disclose.ts'
import { sealedTasks } from '#core/benchmark/seals/store.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import {
  type CurrentTask,
  findTask,
  findTaskRef,
  packetOf,
  requireTask,
} from '#core/benchmark/tasks/tasks.ts'
import { megabytes } from '#core/lib/documents/limits.ts'
import { writeFileAtomically } from '#core/lib/files/write-file.ts'
import { chooseFile } from '#core/lib/files/write-out.ts'
import { signJson } from '#core/lib/signing/signed-json.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { AnsweredChallenge, BriefKey } from '#shared/api/briefs.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { EvidenceTrace } from '../briefs/evidence.ts'
import { type OpenedBrief, openBrief } from '../briefs/store.ts'
import { type ChallengeAnswer, FORMAT, MAX_BYTES, NAMESPACE } from './format.ts'
import { encrypterTo } from './keys.ts'
import { type OpenedTrace, openTrace } from './open-trace.ts'

type Order = Params<'challenges.answer'>

/** Discloses a brief's task and its traces, as they stood in that brief, to one buyer. */
export async function answerChallenge(job: Job, order: Order): Promise<AnsweredChallenge> {
  const { db } = job.vault
  const { number, to, recipient } = order
  const encrypter = encrypterTo(recipient)
  const suite = requireSuite(db, order.suite).id
  const brief = openBrief(db, suite, number, 'challenged')
  const { handle, id, disputed } = disputedIn(brief, order)
  // A withdrawn import may have taken the task out of the suite, but the brief still stands.
  const task = { id, taskRef: findTaskRef(db, suite, id) ?? requireTask(db, suite, id).taskRef }
  const keys = new Map(brief.key.traces.map((each) => [each.digest, each]))
  const traces = disputed.map(({ digest }, done) => {
    job.progress({ label: 'Reading traces', done, total: disputed.length })
    return openTrace(
      db,
      task.taskRef,
      keys.get(digest) as BriefKey['traces'][number],
      order.withImportedNotes ?? false,
    )
  })
  const versions = versionsFor(db, task, traces)
  refuseOthersSecrets(job, suite, id, [
    ...versions.flatMap((each) => packetPassages(id, packetIn(each), each.files)),
    ...traces.flatMap(({ passages }) => passages),
  ])
  const solved = solvedByIn(db)(versions.map((each) => ({ ...task, version: each.task.version })))
  if (!order.withEarlierFixes)
    refuseIfSolves(id, solved, { message: 'Nothing was written.', remedy: { code: 'send-earlier-fixes' } })

  const answer: ChallengeAnswer = {
    brief: brief.sha256,
    handle,
    to: { name: to, recipient },
    answeredAt: job.clock().toISOString(),
    versions,
    traces: traces.map(({ answered }) => answered),
    bodies: Object.fromEntries(traces.flatMap(({ bodies }) => bodies)),
  }
  const signature = signJson(readOwner(db).seed, NAMESPACE, answer)
  const encrypted = await encrypter.encrypt(JSON.stringify({ format: FORMAT, answer, signature }))
  if (encrypted.length > MAX_BYTES)
    throw new HoldfastError(
      'bad-input',
      `The answer would be over ${megabytes(MAX_BYTES)}. Name one model, or one trace's digest.`,
    )
  job.progress({ label: 'Writing the answer', done: 0, total: 1 })
  const out = chooseFile(order.out, `${handle}.answer.age`, { noun: 'an answer' })
  const exposed = (findTask(db, suite, id)?.packet ?? versions.map(packetIn).at(-1))?.split === 'holdout'
  const reason = `Answered a challenge to brief ${number}`
  db.write((tx) => {
    // The task may be public now, and an earlier version still a secret.
    for (const { version, packet } of versions.map((each) => each.task))
      if (exposed || packet.split === 'holdout')
        recordExposure(tx, { ...task, version }, { kind: 'export', recipient: to, reason })
    for (const each of solved) recordExposure(tx, each, { kind: 'export', recipient: to, reason })
    // A sealed task can't be edited to say "proposed", so it is recorded as circulated, which proposes its retirement too.
    const file = `the answer of ${tx.now} to a challenge`
    for (const each of [...(exposed ? [{ suite, id }] : []), ...solved])
      keepSightings(tx, [
        { suite: each.suite, task: each.id, file, split: 'holdout', secret: 'prompt', passage: '' },
      ])
  })
  writeFileAtomically(out, encrypted)
  return {
    out,
    task: id,
    traces: traces.length,
    sealed: versions.every(({ proofs }) => proofs.length > 0),
    exposed,
    alsoExposed: solved.map((each) => each.id),
  }
}

function packetIn({ task }: ChallengeAnswer['versions'][number]): TaskPacket {
  return task.packet as unknown as TaskPacket
}

function disputedIn(
  { evidence, key }: OpenedBrief,
  { number, name, model }: Order,
): { handle: string; id: string; disputed: EvidenceTrace[] } {
  const one = evidence.traces.find(({ digest }) => digest === name.toLowerCase())
  const named = (wanted: string): typeof evidence.tasks =>
    evidence.tasks.filter(({ task }) => task === wanted)
  const [task] = [...named(one?.task ?? name), ...named(name.toUpperCase())]
  if (!task)
    throw new HoldfastError(
      'not-found',
      `Brief ${number} has no handle or digest "${name}". Each brief has its own.`,
    )
  const all = one ? [one] : evidence.traces.filter((trace) => trace.task === task.task)
  const disputed = all.filter((trace) => model === undefined || trace.model === model)
  if (disputed.length === 0) {
    const models = [...new Set(all.flatMap((trace) => trace.model ?? []))].join(', ')
    throw new HoldfastError(
      'bad-input',
      `Brief ${number} has no trace of ${model ?? 'any model'} on ${task.task}.${models ? ` It has those of ${models}.` : ''}`,
    )
  }
  return {
    handle: task.task,
    id: task.split === 'holdout' ? String(key.handles[task.task]) : task.task,
    disputed,
  }
}

/** A version is proved against each seal that a trace ran under, or else against the first that holds it. */
function versionsFor(
  db: ReadDb,
  { id, taskRef }: Pick<CurrentTask, 'id' | 'taskRef'>,
  traces: OpenedTrace[],
): ChallengeAnswer['versions'] {
  const numbers = [...new Set(traces.flatMap(({ versions }) => versions))].sort((a, b) => a - b)
  return numbers.map((version) => {
    const holding = db.all<{ ref: number; file: string; position: number }>(
      `SELECT s.ref, file, position FROM sealed_tasks t JOIN seals s ON s.ref = t.seal_ref
       WHERE t.task_ref = ? AND t.version = ? ORDER BY s.ref`,
      taskRef,
      version,
    )
    const used = holding.filter(({ ref }) => traces.some(({ sealRef }) => sealRef === ref))
    const packet = packetOf(db, taskRef, version)
    return {
      task: { id, version, packet: JSON.parse(JSON.stringify(packet)) },
      files: filesOf(db, packet),
      proofs: (used.length > 0 ? used : holding.slice(0, 1)).map(({ ref, file, position }) =>
        proofOf(file, sealedTasks(db, ref), position),
      ),
    }
  })
}
