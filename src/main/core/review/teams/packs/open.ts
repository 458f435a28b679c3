import { basename } from 'node:path'
import { acceptImport, awaitImportTurn, beginImport, settleImport } from '#core/benchmark/imports/staging.ts'
import { findSuite, saveSuite } from '#core/benchmark/tasks/suites.ts'
import { addTaskVersion, findTaskRef, type TaskVersion, versionsOf } from '#core/benchmark/tasks/tasks.ts'
import { requireTrace } from '#core/benchmark/traces/list.ts'
import { type PreparedPart, preparePart } from '#core/benchmark/traces/part.ts'
import { addTrace } from '#core/benchmark/traces/store.ts'
import { parsed } from '#core/lib/documents/parse-with-schema.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReceivedPack } from '#shared/api/teams.ts'
import { receiveFindings, type SentFindings } from '../../findings/in-packs.ts'
import type { Sides } from '../../grades/preferences.ts'
import { createQueue, listQueues } from '../../queues/queues.ts'
import type { Member } from '../roster.ts'
import type { VerifiedPack } from './envelope.ts'
import {
  type AssignedTrace,
  type AssignmentHead,
  assignedTrace,
  assignmentHead,
  type Digests,
} from './format.ts'
import { logPack, recordReceived } from './store.ts'
import { noteRevision, updateTrace } from './update.ts'

const BATCH_MS = 30

export async function openAssignment(job: Job, pack: VerifiedPack, sender: Member): Promise<ReceivedPack> {
  const { db } = job.vault
  const head = parsed(assignmentHead, pack.about, pack.file)
  // A suite for each sender, so that a pack can't touch this vault's own tasks or another custodian's.
  const suite = `${head.suite.id.slice(0, 90)}-${sha256(sender.fingerprint).slice(0, 8)}`
  const definition = {
    ...head.suite,
    id: suite,
    title: `${head.suite.title}, from ${sender.name}`,
    version: '1',
  }
  db.write((tx) => {
    if (canonicalJson(findSuite(tx, suite) ?? null) !== canonicalJson(definition)) saveSuite(tx, definition)
  })
  const { digests, findings, added, updated } = await importTraces(job, pack, suite, head.madeAt ?? '')
  const queue = db.write((tx) => {
    for (const [alias, each] of digests) {
      const { ref } = requireTrace(tx, alias)
      recordReceived(tx, sender.ref, ref, each)
      receiveFindings(tx, ref, findings.get(alias) ?? {})
      noteRevision(tx, ref, head.madeAt ?? '')
    }
    logPack(tx, 'opened', { digest: pack.digest, person: sender.ref, suite, traces: digests.size })
    return queueUp(tx, suite, head.queue, sender)
  })
  const { blind } = head.queue
  return {
    kind: 'assignment',
    file: pack.file,
    from: sender.name,
    suite,
    traces: digests.size,
    added,
    updated,
    blind,
    queue,
  }
}

/** As an import: the traces appear together or not at all, and those that are here already are brought up to date. */
async function importTraces(
  job: Job,
  pack: VerifiedPack,
  suite: string,
  madeAt: string,
): Promise<{
  digests: Map<string, Digests>
  findings: Map<string, SentFindings>
  added: number
  updated: number
}> {
  const { db } = job.vault
  const origin = { format: 'pack', file: basename(pack.file), where: null }
  const digests = new Map<string, Digests>()
  const findings = new Map<string, SentFindings>()
  let added = 0
  let updated = 0
  const release = await awaitImportTurn(job.vault, job)
  try {
    await settleImport(db)
    const importRef = db.write(beginImport)
    const batch: { traceId: string; task: AssignedTrace['task']; part: PreparedPart }[] = []
    let due = performance.now() + BATCH_MS
    const store = (tx: WriteDb): void => {
      for (const { traceId, task, part } of batch.splice(0))
        addTrace(
          tx,
          { traceId, suite, task: taskVersion(tx, suite, task, importRef) },
          [part],
          origin,
          importRef,
        )
    }
    for await (const { alias, task, content, ...entry } of pack.entries(assignedTrace, 'Opening traces')) {
      const home = db.get<{ suite: string }>('SELECT suite FROM traces WHERE trace_id = ?', alias)?.suite
      if (digests.has(alias) || (home ?? suite) !== suite) {
        throw new HoldfastError('bad-input', `${pack.file} gives the id ${alias} to a second trace.`)
      }
      digests.set(alias, entry.digests)
      findings.set(alias, entry)
      const part = preparePart({ ...content, slot: 'attempt' })
      if (home) {
        if (db.write((tx) => updateTrace(tx, requireTrace(tx, alias).ref, part, origin, madeAt))) updated += 1
        continue
      }
      batch.push({ traceId: alias, task, part })
      added += 1
      if (performance.now() < due) continue
      db.write(store)
      due = performance.now() + BATCH_MS
    }
    db.write((tx) => {
      store(tx)
      const file = {
        suite,
        file: origin.file,
        format: origin.format,
        imported: added,
        joined: 0,
        caveat: null,
      }
      if (added > 0) acceptImport(tx, importRef, file)
    })
    return { digests, findings, added, updated }
  } finally {
    await settleImport(db).finally(release)
  }
}

function taskVersion(
  tx: WriteDb,
  suite: string,
  { id, packet }: AssignedTrace['task'],
  importRef: number,
): TaskVersion {
  const taskRef = findTaskRef(tx, suite, id)
  // A holdout that comes without a canary is given one here.
  const isSame = (each: TaskVersion): boolean =>
    canonicalJson({ ...each.packet, canary: undefined }) === canonicalJson({ ...packet, canary: undefined })
  const same = taskRef === undefined ? undefined : versionsOf(tx, taskRef).find(isSame)
  return same ?? addTaskVersion(tx, suite, id, packet, importRef)
}

/** Queues the items that no queue has yet. Returns the id of the queue to begin with. */
function queueUp(
  tx: WriteDb,
  suite: string,
  { items, ...queue }: AssignmentHead['queue'],
  sender: Member,
): string | null {
  const queueOf = ([a, b]: number[]): string | undefined =>
    tx.get<{ id: string }>(
      `SELECT q.id FROM queues q CROSS JOIN queue_items i ON i.queue_ref = q.ref
       WHERE q.suite = @suite AND trace_ref IN (@a, @b) AND coalesce(other_ref, 0) IN (@a, coalesce(@b, 0))`,
      { suite, a, b: b ?? null },
    )?.id
  const units = items.map((sides) => sides.map((alias) => requireTrace(tx, alias).ref))
  const fresh = units.filter((unit) => queueOf(unit) === undefined)
  if (fresh.length === 0) return (units[0] && queueOf(units[0])) ?? null
  const taken = new Set(listQueues(tx).map((each) => each.name))
  let name = `From ${sender.name}`
  for (let number = 2; taken.has(name); number++) name = `From ${sender.name} (${number})`
  return createQueue(tx, {
    ...queue,
    suite,
    name,
    traceRefs: queue.kind === 'compare' ? (fresh as Sides[]) : fresh.flat(),
  }).id
}
