import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import type { Pins, TaskPacket } from '#shared/model/task.ts'
import { gradingDigest, isCoding } from './coding-task.ts'
import { statedVersions } from './stated.ts'
import { type TaskVersion, versionsOf } from './tasks.ts'

/** How a task's earlier versions stand to its current one. */
export interface TaskHistory {
  /** The versions that asked something else: another prompt, other files or another budget. */
  earlier: Set<number>
  /** The versions whose checks are not the current ones. */
  otherChecks: Set<number>
}

export const UNCHANGED: TaskHistory = { earlier: new Set(), otherChecks: new Set() }

export function taskHistory(db: ReadDb, taskRef: number): TaskHistory {
  const versions = versionsOf(db, taskRef)
  const [current] = versions
  if (!current) return UNCHANGED
  if (current.imported) return { ...UNCHANGED, earlier: rewrittenByImports(db, taskRef) }
  const those = (test: (version: TaskVersion) => unknown): Set<number> =>
    new Set(versions.filter(test).map(({ version }) => version))
  const question = questionOf(current.packet)
  const checks = checksOf(current.packet)
  const ofImports = questionOfImports(versions)
  const earlier = those(({ imported, packet }) => (imported ? ofImports : questionOf(packet)) !== question)
  // A trace can outlive the withdrawn import that described its version.
  const withdrawn = 'SELECT version FROM task_versions WHERE task_ref = ? AND withdrawn'
  if (ofImports !== question)
    for (const { version } of db.all<{ version: number }>(withdrawn, taskRef)) earlier.add(version)
  return {
    earlier,
    otherChecks: those(({ packet }) => current.packet.checks && packet.checks && checksOf(packet) !== checks),
  }
}

/** A benchmark's instance, such as django__django-11099, which is one task under any prompt. */
export const INSTANCE_ID = /^[\w.-]+__[\w.-]+-\w+$/

/**
 * The versions whose question a later file has rewritten. Only tables and Inspect's logs state a question; other
 * harnesses log it inside prompts of their own. A file that asks a task in several ways means to compare them.
 */
function rewrittenByImports(db: ReadDb, taskRef: number): Set<number> {
  const versions = db.all<{ id: string; version: number; prompt: string }>(
    `SELECT k.id, v.version, v.packet ->> 'prompt' AS prompt FROM task_versions v JOIN tasks k ON k.ref = v.task_ref
     WHERE v.task_ref = ? AND prompt != ''`,
    taskRef,
  )
  if (versions.every(({ id, prompt }) => INSTANCE_ID.test(id) || prompt === versions[0]?.prompt))
    return new Set()
  const statesQuestions =
    "SELECT 1 FROM imports WHERE ref = ? AND (format = 'results-table' OR format GLOB 'inspect-*')"
  // A version may only have inherited its prompt, so it is the files' own statements that count.
  const stated = statedVersions(db, taskRef).flatMap(({ by: { fields, importRef } }) =>
    fields.prompt && db.get(statesQuestions, importRef) ? [{ prompt: fields.prompt, file: importRef }] : [],
  )
  const latest = stated.filter(({ file }) => file === stated[0]?.file)
  const isRewritten = (prompt: string): boolean =>
    stated.some((each) => each.prompt === prompt) &&
    !latest.some(
      (each) => isWrapping(each.prompt, prompt) || sortedLines(each.prompt) === sortedLines(prompt),
    )
  return new Set(versions.filter(({ prompt }) => isRewritten(prompt)).map(({ version }) => version))
}

/** Whether one prompt is the other with more around it. */
export function isWrapping(one: string, other: string): boolean {
  return words(one).includes(words(other)) || words(other).includes(words(one))
}

/** A prompt's lines without their order, since a harness may shuffle a question's choices. */
export function sortedLines(prompt: string): string {
  return prompt.split('\n').map(words).filter(Boolean).sort().join('\n')
}

function words(text = ''): string {
  return text.replace(/\s+/g, ' ').trim()
}

/** All that a model is given. */
export function questionOf({ prompt, files = [], coding, pins }: TaskPacket): string {
  const inputs = files.filter(({ input }) => input)
  return canonicalJson({ prompt, inputs, budgets: coding?.budgets, tokenBudget: pins?.tokenBudget })
}

function checksOf(packet: TaskPacket): string {
  return canonicalJson([
    packet.checks ?? null,
    packet.passMark ?? null,
    isCoding(packet) && gradingDigest(packet),
  ])
}

/** Imported traces answer the first version that a custodian wrote, unless that changed their prompt. */
function questionOfImports(versions: TaskVersion[]): string | null {
  const { packet } = versions.findLast(({ imported }) => !imported) as TaskVersion
  const written = words(packet.prompt)
  const seen = versions
    .filter((each) => each.imported && each.packet.prompt)
    .map((each) => words(each.packet.prompt))
  // A task that is written out with its checks may have more or less around its question than the harness sent.
  const isSame = (prompt: string): boolean =>
    prompt === written || (packet.checks !== undefined && isWrapping(prompt, written))
  return seen.length === 0 || seen.some(isSame) ? questionOf(packet) : null
}

/** Whether `model` is the pinned one, and `version` is another revision than the pinned one. */
export function isOffPin(
  pins: Pins | undefined,
  model: string | null,
  version: string | null | undefined,
): boolean {
  if (!pins?.model || !pins.revision || !model || !version) return false
  if (model !== pins.model && !model.endsWith(`/${pins.model}`)) return false
  // A commit may be pinned by the start of its hash. Anything else must be whole: v1 is not v10.
  const end = /^[0-9a-f]{7,}$/.test(pins.revision) ? '' : '(?![0-9A-Za-z]|\\.\\d)'
  return !new RegExp(`(?<![0-9])${literalPattern(pins.revision)}${end}`).test(version)
}

/** How many traces answer the task as it now is. */
export function currentTraceCount(db: ReadDb, taskRef: number): number {
  return db.value(
    'SELECT count(*) FROM visible_traces WHERE task_ref = ? AND task_version NOT IN (SELECT value FROM json_each(?))',
    taskRef,
    JSON.stringify([...taskHistory(db, taskRef).earlier]),
  )
}

/** How many of a suite's traces answered an earlier version of their task. */
export function earlierTraceCount(db: ReadDb, suite: string): number {
  return db
    .all<{ ref: number; traces: number }>(
      `SELECT ref, (SELECT count(*) FROM visible_traces WHERE task_ref = k.ref) AS traces
       FROM current_tasks k WHERE suite = ? AND version > 1`,
      suite,
    )
    .reduce((sum, { ref, traces }) => sum + traces - currentTraceCount(db, ref), 0)
}
