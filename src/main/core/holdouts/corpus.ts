import type { TaskPacket } from '#shared/task.ts'
import type { Reporter } from '../jobs/job.ts'
import { requireTrace, summaryOf } from '../traces/list.ts'
import { eachStep, readPatch, readTests, readTrace } from '../traces/read.ts'
import type { ReadDb } from '../vault/database.ts'
import type { Corpus, Secret } from './overlap.ts'

/**
 * The holdouts of every suite in the vault, in all their versions, and the content of those
 * holdout traces that are `quoted`. Names are guarded only within `suite`, where they mean something.
 */
export function vaultCorpus(db: ReadDb, suite: string, quoted: string[], reporter: Reporter): Corpus {
  return {
    *secrets() {
      for (const version of versionsOfSplit(db, 'holdout', reporter)) {
        for (const secret of packetSecrets(version.id, version.packet)) {
          if (secret.kind !== 'name' || version.suite === suite) yield secret
        }
      }
      for (const traceId of quoted) yield* traceSecrets(db, traceId)
    },
    *publicTexts() {
      for (const { id, packet, current } of versionsOfSplit(db, 'public', reporter)) {
        if (current) yield* packetSecrets(id, packet).map((each) => each.text)
      }
    },
  }
}

interface Version {
  suite: string
  id: string
  packet: TaskPacket
  current: boolean
}

function* versionsOfSplit(db: ReadDb, split: TaskPacket['split'], reporter: Reporter): Generator<Version> {
  const total = db.value<number>('SELECT coalesce(max(ref), 0) FROM task_versions')
  for (let after = 0; after < total; after += 500) {
    reporter.progress({ label: 'Comparing with the holdouts', done: after, total })
    const rows = db.all<{ suite: string; id: string; packet: string; current: number }>(
      `SELECT k.suite, k.id, v.packet, v.version = k.version AS current
       FROM task_versions v CROSS JOIN current_tasks k ON k.ref = v.task_ref
       WHERE v.ref > @after AND v.ref <= @after + 500 AND k.split = @split`,
      { after, split },
    )
    for (const row of rows) yield { ...row, packet: JSON.parse(row.packet), current: row.current === 1 }
  }
}

function packetSecrets(task: string, packet: TaskPacket): Secret[] {
  const texts: [Secret['kind'], string | undefined][] = [
    ['name', task],
    ['name', packet.title],
    ['prompt', packet.prompt],
    ['expected value', packet.expectedOutput],
  ]
  return texts.flatMap(([kind, text]) => (text ? [{ task, kind, text }] : []))
}

function* traceSecrets(db: ReadDb, traceId: string): Generator<Secret> {
  const { task, split } = summaryOf(db, requireTrace(db, traceId).ref)
  if (split !== 'holdout') return
  const { output, ledger } = readTrace(db, traceId)
  for (const text of [output, readPatch(db, traceId)]) if (text) yield { task, kind: 'output', text }
  for (const row of ledger) if (row.decidedBy === 'judge') yield { task, kind: 'output', text: row.evidence }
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
