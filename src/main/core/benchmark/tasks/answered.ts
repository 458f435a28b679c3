import { canonicalJson } from '#core/lib/signing/canonical.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { literalPattern } from '#shared/model/literal-pattern.ts'
import type { Pins, TaskPacket } from '#shared/model/task.ts'
import { gradingDigest, isCoding } from './coding-task.ts'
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
  // Harnesses wrap one task in prompts of their own, so only a custodian's edit makes an answer an earlier one.
  if (!current || current.imported) return UNCHANGED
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
  const words = (text = ''): string => text.replace(/\s+/g, ' ').trim()
  const written = words(packet.prompt)
  const seen = versions
    .filter((each) => each.imported && each.packet.prompt)
    .map((each) => words(each.packet.prompt))
  // A task that is written out with its checks may have more or less around its question than the harness sent.
  const isSame = (prompt: string): boolean =>
    prompt === written ||
    (packet.checks !== undefined && (prompt.includes(written) || written.includes(prompt)))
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
       FROM current_tasks k WHERE suite = ? AND version > 1 AND import_ref = 0`,
      suite,
    )
    .reduce((sum, { ref, traces }) => sum + traces - currentTraceCount(db, ref), 0)
}
