import type { LedgerRow } from '#shared/model/ledger.ts'

export interface Scored {
  ref: number
  task: number
  model: string | null
  status: string
  score: number | null
  low: number | null
  high: number | null
}

/**
 * The traces whose grade alone could carry their model to or past another.
 * A pending ledger can end anywhere in its range, and an override can take any other from 0 to 100.
 */
export function ranksAtStake(traces: Scored[]): Set<number> {
  const counted = traces.filter((trace) => trace.model !== null && trace.status !== 'error')
  const models = [...Map.groupBy(counted, (trace) => trace.model).values()].map(standingOf)
  const stakes = new Set<number>()
  for (const model of models) {
    const rivals = models.flatMap((other) => (other === model ? [] : (other.score ?? [])))
    for (const trace of model.traces) {
      if (trace.score === null && trace.low === null) continue
      const ends = [model.scoreIf(trace, trace.low ?? 0), model.scoreIf(trace, trace.high ?? 100)]
      const reaches = rivals.some((rival) =>
        ends.some((end) => model.score === null || side(end, rival) !== side(model.score, rival)),
      )
      if (reaches) stakes.add(trace.ref)
    }
  }
  return stakes
}

function side(score: number, rival: number): number {
  return Math.abs(score - rival) < 1e-9 ? 0 : Math.sign(score - rival)
}

interface Standing {
  traces: Scored[]
  score: number | null
  scoreIf(trace: Scored, score: number): number
}

function standingOf(traces: Scored[]): Standing {
  const tasks = new Map<number, { sum: number; trials: number }>()
  for (const { task, score } of traces) {
    const { sum, trials } = tasks.get(task) ?? { sum: 0, trials: 0 }
    if (score !== null) tasks.set(task, { sum: sum + score, trials: trials + 1 })
  }
  const total = tasks.values().reduce((all, { sum, trials }) => all + sum / trials, 0)
  return {
    traces,
    score: tasks.size > 0 ? total / tasks.size : null,
    scoreIf(trace, score) {
      const { sum, trials } = tasks.get(trace.task) ?? { sum: 0, trials: 0 }
      const mean = (sum - (trace.score ?? 0) + score) / (trials + Number(trace.score === null))
      return trials === 0 ? (total + mean) / (tasks.size + 1) : (total - sum / trials + mean) / tasks.size
    },
  }
}

/** Whether a judge found everything met while a rule or test failed, or the other way round. */
export function judgeAndTestsDisagree(rows: LedgerRow[]): boolean {
  const decided = rows.filter((row) => row.earned !== null)
  const [judged, tested] = ['judge', 'rule'].map((decider) => {
    const own = decided.filter((row) => row.decidedBy === decider)
    return own.length > 0 ? own.every((row) => row.earned === row.weight) : null
  })
  return judged !== null && tested !== null && judged !== tested
}
