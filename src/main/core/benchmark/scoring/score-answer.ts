import type { Ledger, LedgerRow } from '#shared/model/ledger.ts'
import type { Check, Rubric, TaskPacket } from '#shared/model/task.ts'
import { type Answer, answerOf, type CodeWork } from './answer.ts'
import { CheckFault, Undecidable } from './check-type.ts'
import { unlessNothingFixed, withUsualCredit } from './earned-by-fixing.ts'
import { answerStartIn } from './inline-reasoning.ts'
import { checkTypeOf } from './registry.ts'

export function checkName(check: Check, index: number): string {
  return check.id ?? `${check.type}-${index + 1}`
}

/**
 * The rows that a task's checks make, each with its points out of 100, before anything is decided.
 * A rubric shares the points among the components that the task uses; checks share their component's by weight.
 */
export function blankRows(checks: Check[], rubric: Rubric): LedgerRow[] {
  const byRubric = isByRubric(checks, rubric)
  const groupOf = (check: Check): string => (byRubric ? (check.component ?? '') : '')
  const groups = Map.groupBy(checks, groupOf)
  const weightOf = (group: string): number => (byRubric ? (rubric[group] ?? 0) : 1)
  const allGroups = sum([...groups.keys()].map(weightOf))
  return checks.map((check, index) => {
    const { decidedBy, describe } = checkTypeOf(check.type)
    const group = groupOf(check)
    const inGroup = sum((groups.get(group) ?? []).map((each) => each.weight))
    return {
      check: checkName(check, index),
      description: describe(check),
      component: check.component ?? null,
      weight: (100 * weightOf(group) * check.weight) / (allGroups * inGroup),
      earned: null,
      decidedBy,
      evidence: `Awaits a ${decidedBy}.`,
    }
  })
}

/** Decides every rule. Rows for a judge or a reviewer stay pending, as does a row whose check failed. */
export function scoreAnswer(
  { checks = [], passMark }: Pick<TaskPacket, 'checks' | 'passMark'>,
  rubric: Rubric,
  output: string,
  work?: CodeWork,
): Ledger {
  // An imported or older output may still begin with its reasoning.
  const start = answerStartIn(output)
  const answer = Object.assign(answerOf(output.slice(start)), { work })
  const credited = work ? withUsualCredit(checks, isByRubric(checks, rubric)) : checks
  const each = blankRows(checks, rubric).map((row, index) => decided(row, credited[index] as Check, answer))
  const rows = unlessNothingFixed(each, credited, work)
  for (const row of rows) row.span &&= { start: start + row.span.start, end: start + row.span.end }
  return { rows, passMark }
}

/** Whether an answer failed only checks that it would meet in another form, such as without its full stop. */
export function isNearMiss({ checks = [] }: TaskPacket, { rows }: Ledger, output: string): boolean {
  const failed = checks.filter((_, index) => rows[index]?.earned === 0)
  return (
    failed.length > 0 && failed.every((check) => checkTypeOf(check.type).nearlyMet?.(check, answerOf(output)))
  )
}

function decided(row: LedgerRow, check: Check, answer: Answer): LedgerRow {
  try {
    const finding = checkTypeOf(check.type).decide?.(check, answer)
    if (!finding) return row
    const { met, share = Number(met), required, evidence, span } = finding
    return { ...row, earned: row.weight * share, evidence, span, ...(required && { required }) }
  } catch (error) {
    if (error instanceof Undecidable)
      return { ...row, decidedBy: 'reviewer', evidence: `${error.message} It awaits a reviewer.` }
    if (!(error instanceof CheckFault)) throw error
    return { ...row, evidence: error.message, fault: true }
  }
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

function isByRubric(checks: Check[], rubric: Rubric): boolean {
  return checks.every(({ component }) => component !== undefined && Object.hasOwn(rubric, component))
}
