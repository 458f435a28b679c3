import { mediaTypeOf } from '#core/benchmark/traces/images.ts'
import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { prepareBlob, putBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { ReceivedPack } from '#shared/api/teams.ts'
import { mergeDecisions } from '../../findings/in-packs.ts'
import { addGrade } from '../../grades/add-grade.ts'
import { addPreference } from '../../grades/preferences.ts'
import { addNote } from '../../notes/notes.ts'
import type { Member } from '../roster.ts'
import type { VerifiedPack } from './envelope.ts'
import { type ReturnedTrace, returnedTrace } from './format.ts'
import { digestsOf } from './hidden.ts'
import { refusal } from './sealed-lines.ts'
import { logPack, type Sent, sentTo } from './store.ts'

const TRACES_PER_TRANSACTION = 50

interface Added {
  grades: number
  notes: number
  preferences: number
}

/** Every entry is checked before the first is stored. An entry that the vault has is passed over by its uid. */
export async function mergeGrades(job: Job, pack: VerifiedPack, sender: Member): Promise<ReceivedPack> {
  const { db } = job.vault
  const known = new Map(sentTo(db, sender.ref).map((sent) => [sent.alias, sent]))
  const unassigned = (what: string): HoldfastError =>
    refusal(
      { reason: 'not-assigned' },
      `${pack.file} holds ${what}, which this vault never asked of ${sender.name}.`,
    )
  const sentAs = (alias: string): Sent => {
    const sent = known.get(alias)
    if (!sent) throw unassigned(`work on the trace ${alias}`)
    return sent
  }

  const suites = new Set<string>()
  let traces = 0
  for await (const entry of pack.entries(returnedTrace, 'Checking grades')) {
    const { hidden, traceRef } = sentAs(entry.alias)
    if (canonicalJson(entry.digests) !== canonicalJson(digestsOf(hidden)))
      throw unassigned(`work on another form of the trace ${entry.alias}`)
    if (entry.grades.some((grade) => grade.final)) throw unassigned('a final grade')
    for (const { against } of entry.preferences) sentAs(against)
    checkImages(pack.file, entry)
    suites.add(db.value('SELECT coalesce(withdrawn_suite, suite) FROM traces WHERE ref = ?', traceRef))
    traces += 1
  }

  const added: Added = { grades: 0, notes: 0, preferences: 0 }
  const batch: ReturnedTrace[] = []
  const store = (tx: WriteDb): void => {
    for (const entry of batch.splice(0)) mergeEntry(tx, entry, sender, sentAs, added)
  }
  for await (const entry of pack.entries(returnedTrace, 'Merging grades')) {
    if (batch.push(entry) === TRACES_PER_TRANSACTION || Object.keys(entry.images).length > 0) db.write(store)
  }
  const suite = [...suites].sort().join(', ')
  db.write((tx) => {
    store(tx)
    logPack(tx, 'merged', { digest: pack.digest, person: sender.ref, suite, traces })
  })
  return { kind: 'grades', file: pack.file, from: sender.name, suite, ...added }
}

function checkImages(file: string, { alias, notes, images }: ReturnedTrace): void {
  for (const { name, blob, mediaType } of notes.flatMap((note) => note.images)) {
    const bytes = Buffer.from(images[blob] ?? '', 'base64')
    if (sha256(bytes) !== blob || mediaTypeOf(bytes) !== mediaType)
      throw new HoldfastError(
        'bad-input',
        `${file}, trace ${alias}: a note's image ${name} is missing or is not one.`,
      )
  }
}

function mergeEntry(
  tx: WriteDb,
  { alias, grades, notes, images, preferences, findings = [] }: ReturnedTrace,
  sender: Member,
  sentAs: (alias: string) => Sent,
  added: Added,
): void {
  const sent = sentAs(alias)
  const who = { reviewer: sender.name, identityRef: sender.ref }
  for (const grade of grades) {
    const blind = wasBlind(tx, sent, sender, grade.createdAt)
    const sampled = sent.sampled || grade.sampled
    if (addGrade(tx, sent.traceRef, { ...grade, ...who, blind, sampled })) added.grades += 1
  }
  for (const note of notes) {
    if (addNote(tx, sent.traceRef, { ...note, ...who }) === null) continue
    for (const { blob } of note.images)
      putBlob(tx, prepareBlob(Buffer.from(images[blob] as string, 'base64')))
    added.notes += 1
  }
  mergeDecisions(tx, sent.traceRef, sender.fingerprint, findings)
  for (const { against, entries } of preferences) {
    const other = sentAs(against)
    for (const entry of entries) {
      const blind = [sent, other].every((side) => wasBlind(tx, side, sender, entry.createdAt))
      if (addPreference(tx, [sent.traceRef, other.traceRef], { ...entry, ...who, blind }))
        added.preferences += 1
    }
  }
}

/** Known from what this vault sent, and not from what the reviewer says. */
function wasBlind(db: ReadDb, { hidden, traceRef }: Sent, sender: Member, at: string): boolean {
  const sql =
    'SELECT 1 FROM sent_traces WHERE identity_ref = ? AND trace_ref = ? AND hidden IS NULL AND created_at <= ?'
  return hidden !== null && !db.get(sql, sender.ref, traceRef, at)
}
