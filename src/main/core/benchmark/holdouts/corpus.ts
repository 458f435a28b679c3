import { sha256 } from '#core/lib/signing/canonical.ts'
import { readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { withoutReviewer } from '#shared/model/ledger.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import { findTask } from '../tasks/tasks.ts'
import { modelsOf } from '../traces/counts.ts'
import { requireTrace, summaryOf } from '../traces/list.ts'
import { eachStep, readPatch, readTests, readTrace } from '../traces/read.ts'
import { expectedValuesOf } from './expected-values.ts'
import type { Corpus, Secret } from './overlap.ts'
import { fileText } from './readings.ts'
import { wordsOf } from './words.ts'

export interface CorpusScope {
  /** The suite that the outgoing text is about. Holdouts' names are guarded only within it. */
  suite: string
  /** Traces that the text comments on. A holdout's trace is a secret too. */
  quoted?: string[]
  /** A holdout of that suite that is being disclosed on purpose. */
  disclosed?: string
}

/** The holdouts of every suite in the vault, in all their versions. */
export function vaultCorpus(
  db: ReadDb,
  { suite, quoted = [], disclosed }: CorpusScope,
  reporter: Reporter,
): Corpus {
  const isDisclosed = (version: Version): boolean => version.suite === suite && version.id === disclosed
  const namesModel = modelNameTest(db, suite)
  const disclosedInputs = inputsOf(
    disclosed === undefined ? undefined : findTask(db, suite, disclosed)?.packet,
  )
  return {
    *secrets() {
      for (const version of versionsOfSplit(db, 'holdout', reporter)) {
        if (isDisclosed(version)) continue
        // Several holdouts may share a prompt and differ in their files. A sealed prompt can't be reworded to pass the gate.
        const partial =
          disclosed !== undefined && inputsOf(version.packet).some((hash) => !disclosedInputs.includes(hash))
        // The current public title applies to every version of the task.
        const packet = { ...version.packet, publicTitle: version.publicTitle ?? undefined }
        for (const secret of packetSecrets(db, version.id, packet)) {
          if (secret.kind === 'name' && version.suite !== suite) continue
          if (secret.kind !== 'expected value' || !namesModel(secret.text)) yield { ...secret, partial }
        }
      }
      for (const traceId of quoted) yield* traceSecrets(db, traceId)
    },
    *publicTexts() {
      const own = disclosed === undefined ? [] : versionsOfSplit(db, 'holdout', reporter).filter(isDisclosed)
      for (const versions of [versionsOfSplit(db, 'public', reporter).filter((each) => each.current), own]) {
        for (const { id, packet } of versions) yield* packetSecrets(db, id, packet).map((each) => each.text)
      }
    },
  }
}

/** The same, for an export that includes some of a suite's holdouts on purpose. What those say is no longer secret. */
export function corpusBeside(db: ReadDb, suite: string, included: Set<string>, reporter: Reporter): Corpus {
  const corpus = vaultCorpus(db, { suite }, reporter)
  const own = (): IteratorObject<Secret> =>
    versionsOfSplit(db, 'holdout', reporter)
      .filter((version) => version.suite === suite && included.has(version.id))
      .flatMap(({ id, packet }) => packetSecrets(db, id, packet))
  // By text and not by id alone: a holdout of another suite may have the same id.
  const keyOf = ({ task, text }: Secret): string => sha256(`${task}\n${text}`)
  const exposed = new Set(included.size > 0 ? own().map(keyOf) : [])
  return {
    secrets: () =>
      Iterator.from(corpus.secrets()).filter(
        (secret) => !included.has(secret.task) || !exposed.has(keyOf(secret)),
      ),
    *publicTexts() {
      yield* corpus.publicTexts()
      if (included.size > 0) yield* own().map(({ text }) => text)
    },
  }
}

function inputsOf(packet: TaskPacket | undefined): string[] {
  return (packet?.files ?? []).filter((file) => file.input).map((file) => file.sha256)
}

/** Tells whether a text is part of a model's name. Every export prints those names, so such a text is no secret. */
function modelNameTest(db: ReadDb, suite: string): (text: string) => boolean {
  const ids = modelsOf(db, suite)
    .filter((model) => !/\s/.test(model))
    .map((model) => wordsOf(model).letters)
  return (text) => {
    const { letters } = wordsOf(text)
    return ids.some((id) => id.includes(letters))
  }
}

export interface Version {
  suite: string
  id: string
  packet: TaskPacket
  current: boolean
  /** That of the task's current version. */
  publicTitle: string | null
}

export function* versionsOfSplit(
  db: ReadDb,
  split: TaskPacket['split'],
  reporter: Reporter,
): Generator<Version> {
  const total = db.value<number>('SELECT coalesce(max(ref), 0) FROM task_versions')
  for (let after = 0; after < total; after += 500) {
    reporter.progress({ label: 'Comparing with the holdouts', done: after, total })
    const rows = db.all<Omit<Version, 'packet' | 'current'> & { packet: string; current: number }>(
      `SELECT k.suite, k.id, v.packet, v.version = k.version AS current, k.packet ->> 'publicTitle' AS publicTitle
       FROM task_versions v CROSS JOIN current_tasks k ON k.ref = v.task_ref
       WHERE v.ref > @after AND v.ref <= @after + 500 AND k.split = @split`,
      { after, split },
    )
    for (const row of rows) yield { ...row, packet: JSON.parse(row.packet), current: row.current === 1 }
  }
}

export function packetSecrets(db: ReadDb, task: string, packet: TaskPacket): Secret[] {
  const { checks = [], files = [], samples = [], expectedEvidence = [] } = packet
  const fileTexts = (input: boolean): string[] =>
    files.filter((file) => file.input === input).map((file) => fileText(readBlob(db, file.sha256)))
  const notes = [packet.question, packet.scoringFocus, packet.commonFailureMode, ...expectedEvidence]
  const texts: [Secret['kind'], (string | undefined)[]][] = [
    // An author who repeats the title as the public title has made it public.
    [
      'name',
      [task, packet.title].filter(
        (name) => !packet.publicTitle || wordsOf(name ?? '').letters !== wordsOf(packet.publicTitle).letters,
      ),
    ],
    ['canary', [packet.canary]],
    ['prompt', [packet.prompt]],
    ['files', fileTexts(true)],
    ['expected value', [packet.expectedOutput, ...textsIn(checks.map(expectedValuesOf))]],
    [
      'tests',
      [
        ...checks.map(({ type: _, ...check }) => textsIn(check).join('\n')),
        ...ownTextsOf(packet.coding),
        ...notes,
        ...samples.map((sample) => sample.answer),
        ...fileTexts(false),
      ],
    ],
  ]
  return texts.flatMap(([kind, each]) => each.flatMap((text) => (text ? [{ task, kind, text }] : [])))
}

/** Listed one by one. Joined, the defaults that every coding task shares would look like one long secret. */
function ownTextsOf(coding: TaskPacket['coding']): string[] {
  return textsIn(coding).filter((text) => /\s/.test(text))
}

function* traceSecrets(db: ReadDb, traceId: string): Generator<Secret> {
  const { task, split } = summaryOf(db, requireTrace(db, traceId).ref)
  if (split !== 'holdout') return
  const { output, ledger } = readTrace(db, traceId)
  for (const text of [output, readPatch(db, traceId)]) if (text) yield { task, kind: 'output', text }
  for (const row of ledger.map(withoutReviewer))
    if (row.decidedBy === 'judge') yield { task, kind: 'output', text: row.evidence }
  for (const step of eachStep(db, traceId)) {
    const calls = (step.toolCalls ?? []).map(({ input }) => textsIn(input).join('\n'))
    for (const text of [step.text, step.reasoning, ...calls]) if (text) yield { task, kind: 'output', text }
  }
  for (const { passed, failed } of readTests(db, traceId)) {
    for (const text of [...passed, ...failed]) yield { task, kind: 'tests', text }
  }
}

/** The strings and numbers inside a JSON value. */
export function textsIn(value: unknown): string[] {
  if (typeof value === 'object' && value !== null) return Object.values(value).flatMap(textsIn)
  return typeof value === 'string' || typeof value === 'number' ? [String(value)] : []
}
