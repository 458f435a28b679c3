import { known, meanOrNull } from '#core/lib/statistics/statistics.ts'
import { PROVENANCE_FIELDS, type ProvenanceField, type Thresholds } from '#shared/model/controls.ts'
import { type Shortfall, shortfallIn } from './repeats.ts'
import { type ControlRows, type ControlTrace, countsAmong } from './rows.ts'
export type Result = Pick<ControlTrace, 'task' | 'model' | 'score' | 'synthetic' | 'earlier'>

/** How many traces are of some kind, with the ids of those that are listed. */
export interface Listed {
  count: number
  ids: string[]
}

/** What the controls need of the traces that count. */
export interface Survey {
  traces: number
  sampled: number
  synthetic: Listed
  lacking: Record<ProvenanceField, Listed>
  /** One for a model's attempts at a task where they are alike, with their mean score. */
  results: Result[]
  /** Of every model, whether or not its result is close. */
  shortfalls: Shortfall[]
}

/** One pass, which keeps no trace. */
export function surveyTraces<Trace extends ControlTrace>(
  { tasks, attempts, listing }: ControlRows<Trace>,
  { seeds }: Thresholds,
): Survey {
  const counts = countsAmong(tasks)
  const none = (): Listed => ({ count: 0, ids: [] })
  const lacking = Object.fromEntries(PROVENANCE_FIELDS.map((field) => [field, none()])) as Survey['lacking']
  const survey: Survey = { traces: 0, sampled: 0, synthetic: none(), lacking, results: [], shortfalls: [] }
  const list = (listed: Listed, trace: Trace): void => {
    if (listing && listed.count < listing.most) listed.ids.push(listing.idOf(trace))
    listed.count += 1
  }
  for (const all of attempts) {
    const own = all.filter(counts)
    for (const trace of own) {
      survey.traces += 1
      if (trace.sampled) survey.sampled += 1
      if (trace.synthetic) list(survey.synthetic, trace)
      for (const field of trace.lacks) list(lacking[field], trace)
    }
    for (const result of resultsOf(own)) survey.results.push(result)
    const shortfall = shortfallIn(own, seeds)
    if (shortfall) survey.shortfalls.push(shortfall)
  }
  return survey
}

function resultsOf(attempts: ControlTrace[]): Result[] {
  const [first] = attempts
  if (!first) return []
  const { task, model, synthetic, earlier } = first
  return attempts.every((each) => each.synthetic === synthetic && each.earlier === earlier)
    ? [{ task, model, synthetic, earlier, score: meanOrNull(known(attempts, ({ score }) => score)) }]
    : attempts
}
