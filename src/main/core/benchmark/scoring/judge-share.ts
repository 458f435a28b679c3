import { mean } from '#core/lib/statistics/statistics.ts'
import type { JudgeShare, JudgeSplit } from '#shared/model/judge-share.ts'
import type { LedgerRow } from '#shared/model/ledger.ts'

export interface ScoredTrace {
  model: string
  rows: LedgerRow[]
}

/** `blank` holds the task's current rows. Traces that were scored with other checks are left out. */
export function judgeShareOf(blank: LedgerRow[], traces: ScoredTrace[]): JudgeShare {
  const weightOf = (decider: string): number =>
    total(
      blank.filter((row) => row.decidedBy === decider),
      'weight',
    )
  const shares = { judge: weightOf('judge'), reviewer: weightOf('reviewer') }
  const off = (reason: string): JudgeShare => ({ ...shares, dial: { kind: 'off', reason } })
  if (shares.judge === 0) return off('No check of this task asks a judge, so there is no share to move.')
  if (blank.every((row) => row.decidedBy === 'judge'))
    return off('Every check asks a judge, so there is nothing to weigh it against.')

  const current = traces.filter(
    ({ rows }) =>
      rows.length === blank.length &&
      rows.every((row, index) => row.description === blank[index]?.description),
  )
  const decided = current.filter(({ rows }) => rows.every((row) => row.earned !== null))
  if (decided.length === 0) return off('No trace has a fully decided ledger for these checks yet.')
  const percent = ({ rows }: ScoredTrace, judged: boolean): number => {
    const part = rows.filter((_, index) => (blank[index]?.decidedBy === 'judge') === judged)
    return (100 * total(part, 'earned')) / total(part, 'weight')
  }
  const models = [...Map.groupBy(decided, (trace) => trace.model)].map(
    ([model, own]): JudgeSplit => ({
      model,
      traces: own.length,
      judged: mean(own.map((trace) => percent(trace, true))),
      others: mean(own.map((trace) => percent(trace, false))),
    }),
  )
  return { ...shares, dial: { kind: 'on', models, pending: current.length - decided.length } }
}

function total(rows: LedgerRow[], field: 'weight' | 'earned'): number {
  return rows.reduce((sum, row) => sum + (row[field] ?? 0), 0)
}
