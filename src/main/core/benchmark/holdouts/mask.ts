import type { Context } from '#core/storage/features/context.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { TaskDetail } from '#shared/api/tasks.ts'
import { maskedFinding } from '#shared/model/finding.ts'
import { NO_DETAIL } from '#shared/model/grade.ts'
import type { LedgerRow } from '#shared/model/ledger.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { type CurrentTask, currentTasks, requireTask } from '../tasks/tasks.ts'
import { recordExposure } from './exposures.ts'

// The core does the masking, so a holdout's content never reaches the page until it is revealed.

export function reveal({ unlocked }: Context, suite: string, task?: string): void {
  unlocked.revealed.add(keyOf(suite, task))
}

/** Whether showing more of a task would be no new exposure. */
export function isShown({ unlocked, db }: Context, suite: string, id: string): boolean {
  const task = requireTask(db(), suite, id)
  return task.packet.split === 'public' || unlocked.shown.has(task.taskRef)
}

/** Whether a task's content may be shown. The first showing of a holdout after an unlock is an exposure. */
export function mayShow({ unlocked, db, ports }: Context, suite: string, id: string): boolean {
  const task = requireTask(db(), suite, id)
  if (task.packet.split === 'public' || unlocked.shown.has(task.taskRef)) return true
  if (!unlocked.revealed.has(keyOf(suite)) && !unlocked.revealed.has(keyOf(suite, id))) return false
  const reason = ports.window ? 'Shown in the window' : 'Printed by a command'
  db().write((tx) => recordExposure(tx, task, { kind: 'reveal', recipient: readOwner(tx).name, reason }))
  unlocked.shown.add(task.taskRef)
  return true
}

/** An exposure for each holdout, once after an unlock. The rest of each task stays masked. */
export function recordTitlesShown({ unlocked, db }: Context, suite: string): void {
  const keyFor = ({ taskRef }: CurrentTask): string => `title of ${taskRef}`
  const tasks = currentTasks(db(), suite).filter(
    (task) => task.packet.split === 'holdout' && !unlocked.revealed.has(keyFor(task)),
  )
  if (tasks.length === 0) return
  const reason = "Its title was shown in the preview of an owner's edition"
  db().write((tx) => {
    const recipient = readOwner(tx).name
    for (const task of tasks) recordExposure(tx, task, { kind: 'reveal', recipient, reason })
  })
  for (const task of tasks) unlocked.revealed.add(keyFor(task))
}

export function requireShown(context: Context, suite: string, id: string): void {
  if (!mayShow(context, suite, id)) throw new HoldfastError('masked', `${id} is a holdout. Reveal it first.`)
}

export function maskedTask(task: TaskDetail): TaskDetail {
  return { ...task, masked: true, title: null, packet: labelsOf(task.packet), rows: task.rows.map(unnamed) }
}

export function maskedTrace(trace: TraceDetail): TraceDetail {
  const points = (row: LedgerRow, index: number): LedgerRow => ({
    ...unnamed(row, index),
    earned: row.earned,
    evidence: '',
  })
  return {
    ...trace,
    masked: true,
    packet: labelsOf(trace.packet),
    output: null,
    statusDetail: null,
    reviewerNote: null,
    imageList: [],
    screenshots: [],
    ledger: trace.ledger.map(points),
    earlierLedgers: [],
    grades: trace.grades.map((grade) => ({ ...grade, ...NO_DETAIL, note: null })),
    notes: [],
    findings: trace.findings.map(maskedFinding),
    draft: null,
    metadata: {},
  }
}

function labelsOf({
  split,
  publicTitle,
  domain,
  category,
  difficulty,
  retirementStatus,
  reference,
}: TaskPacket): TaskPacket {
  return { split, publicTitle, domain, category, difficulty, retirementStatus, reference }
}

/** A check's id and description can give its expected value away. */
function unnamed(
  { component, weight, decidedBy }: TaskDetail['rows'][number],
  index: number,
): TaskDetail['rows'][number] {
  return { check: `Check ${index + 1}`, component, weight, decidedBy }
}

function keyOf(suite: string, task = ''): string {
  return `${suite}/${task}`
}
