import type { Acceptance } from '#shared/model/acceptance.ts'
import type { AuditFinding } from '#shared/model/audit.ts'
import type { Thresholds } from '#shared/model/controls.ts'
import { counted, showRate } from '#shared/text/display.ts'
import { atCeiling, type ModelScore } from '../controls/ranking.ts'
import type { ControlTask } from '../controls/rows.ts'
import type { TraceRow } from '../controls/trace-rows.ts'

const DIFFICULTIES = ['easy', 'medium', 'hard']
const GATHERED = { leastErrors: 2, share: 0.8, timesTheRest: 2 }

function decided(traces: TraceRow[]): TraceRow[] {
  return traces.filter(({ passed }) => passed !== null)
}

function passRate(traces: TraceRow[]): number {
  return (100 * traces.filter(({ passed }) => passed).length) / traces.length
}

export function mislabelled(
  difficulty: string | undefined,
  traces: TraceRow[],
  { easyUnder, hardOver }: Thresholds,
): AuditFinding[] {
  const label = difficulty?.toLowerCase()
  const scored = decided(traces)
  if (scored.length === 0) return []
  const rate = passRate(scored)
  if (!(label === 'easy' && rate < easyUnder) && !(label === 'hard' && rate > hardOver)) return []
  const message = `It is labelled ${label}, but ${showRate(rate)} of its ${counted(scored.length, 'trace')} passed.`
  return [{ kind: 'mislabelled', message }]
}

export function labelsOutOfOrder(tasks: { difficulty?: string; traces: TraceRow[] }[]): AuditFinding[] {
  const levels = DIFFICULTIES.flatMap((label) => {
    const own = tasks.filter(({ difficulty }) => difficulty?.toLowerCase() === label)
    const scored = decided(own.flatMap(({ traces }) => traces))
    return scored.length > 0 ? { label, rate: passRate(scored) } : []
  })
  if (levels.every(({ rate }, index) => rate <= (levels[index - 1]?.rate ?? 100))) return []
  const rates = levels.map(({ label, rate }) => `${showRate(rate)} on ${label}`).join(', ')
  const message = `The difficulty labels are out of order: the traces that passed are ${rates}.`
  return [{ kind: 'labels-out-of-order', message }]
}

export function ceiling(traces: TraceRow[], ranking: ModelScore[], thresholds: Thresholds): AuditFinding[] {
  const models = atCeiling(traces, ranking, thresholds.ceiling)?.map(({ model }) => model)
  if (!models) return []
  const message = `The leading and middle models all score ${thresholds.ceiling} or more: ${models.join(', ')}.`
  return [{ kind: 'ceiling', message }]
}

export function circulated(task: ControlTask): AuditFinding[] {
  const message = task.leaked
    ? 'It is drawn from material that models may have seen.'
    : 'It was found in outside text, disclosed in a challenge, or once public.'
  return task.leaked || task.circulated ? [{ kind: 'circulated', message }] : []
}

export function failedCheck({ attestations }: Acceptance): AuditFinding[] {
  const failed = attestations.find(({ role, ok }) => role === 'verifier' && !ok)
  return failed
    ? [
        {
          kind: 'failed-check',
          message: `It failed its own check, run by ${failed.name}. Check the suite to see why.`,
        },
      ]
    : []
}

export function nonePass(traces: TraceRow[]): AuditFinding[] {
  const scored = decided(traces)
  const models = new Set(scored.map(({ model }) => model)).size
  const message = `None of ${counted(models, 'model')} passed it, in ${counted(scored.length, 'trace')}. It is very hard, or a check can't be met.`
  return models > 1 && passRate(scored) === 0 ? [{ kind: 'none-pass', message }] : []
}

export function atFault(traces: TraceRow[]): AuditFinding[] {
  const count = traces.filter(({ countedAs }) => countedAs === 'task-at-fault').length
  const message = `Reviewers rejected ${counted(count, 'trace')} because the task is at fault, so ${count === 1 ? 'its result is' : 'their results are'} missing.`
  return count > 0 ? [{ kind: 'at-fault', message }] : []
}

/** Reports a provider that has most of the errors, unless that is only because it has most of the traces. */
export function providerErrors(traces: TraceRow[]): AuditFinding[] {
  const errorsIn = (among: TraceRow[]): number => among.filter(({ status }) => status === 'error').length
  const all = errorsIn(traces)
  const providerOf = ({ provider, model }: TraceRow): string | undefined =>
    provider ?? /^([^/]+)\//.exec(model ?? '')?.[1]
  return [...Map.groupBy(traces, providerOf)].flatMap(([provider, own]): AuditFinding[] => {
    const errors = errorsIn(own)
    const others = traces.length - own.length
    const isGathered =
      errors >= Math.max(GATHERED.leastErrors, GATHERED.share * all) &&
      others > 0 &&
      errors / own.length >= (GATHERED.timesTheRest * (all - errors)) / others
    if (provider === undefined || !isGathered) return []
    const message = `${errors} of ${counted(all, 'infrastructure error')} are on ${provider}, which has ${own.length} of ${counted(traces.length, 'trace')}.`
    return [{ kind: 'provider-errors', message }]
  })
}
