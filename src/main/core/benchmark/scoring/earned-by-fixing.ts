import { decisionOf, type LedgerRow } from '#shared/model/ledger.ts'
import type { Check } from '#shared/model/task.ts'
import { sentences } from '#shared/text/display.ts'
import type { CodeWork } from './answer.ts'
/** Where a task's author has weighed nothing, only a fix earns points, and one regression costs its whole check. */
export function withUsualCredit(checks: Check[], isByRubric: boolean): Check[] {
  // Earlier releases gave a task from a commit these two weights.
  const isUnweighed = ({ id, weight }: Check): boolean =>
    weight === 1 || (id === 'turn-green' && weight === 3)
  if (isByRubric || !checks.every(isUnweighed)) return checks
  return checks.map((check) =>
    check.type === 'tests'
      ? { credit: check.expect === 'stay-green' ? 'all-or-nothing' : 'unlocks', ...check }
      : check,
  )
}

/** Takes every point from an attempt that fixed nothing, if some check says so. */
export function unlessNothingFixed(
  rows: LedgerRow[],
  checks: Check[],
  work: CodeWork | undefined,
): LedgerRow[] {
  const unlocking = rows.filter((_, index) => checks[index]?.credit === 'unlocks')
  if (!work || unlocking.length === 0 || unlocking.some(({ earned }) => earned !== 0)) return rows
  return rows.map((row) =>
    row.earned === 0
      ? row
      : {
          ...row,
          earned: 0,
          decidedBy: 'rule',
          fault: undefined,
          held: { until: unlocking.map(({ check }) => check), isReleased: false, other: decisionOf(row) },
          evidence: sentences(row.earned !== null && row.evidence, NOTHING_FIXED),
        },
  )
}

export const NOTHING_FIXED = 'It earns nothing, since no test was turned green.'
