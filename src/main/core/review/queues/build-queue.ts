import { ledgerOf } from '#core/benchmark/scoring/decide.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { erasedTraces } from '#core/benchmark/traces/erasures.ts'
import { scoreFindings } from '#core/benchmark/traces/findings.ts'
import { matchingRefs } from '#core/benchmark/traces/list.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { QueueSummary } from '#shared/model/queue.ts'
import { scanTraces } from '../findings/scan.ts'
import type { Sides } from '../grades/preferences.ts'
import { judgeAndTestsDisagree, ranksAtStake, type Scored } from './impact.ts'
import { summariseQueue } from './progress.ts'
import { createQueue, listQueues, shuffled } from './queues.ts'

/** Any other filter picks by result or by hand, which biases what is left. */
const STRATA = ['model', 'task', 'split', 'domain', 'category', 'difficulty']

export function buildQueue(job: Job, params: Params<'queues.create'>): QueueSummary {
  const { db } = job.vault
  const { suite, kind, filter, order, limit, perTrace, blind } = params
  requireSuite(db, suite)
  if (kind === 'compare' && order === 'impact') {
    throw new HoldfastError(
      'bad-input',
      'A choice between two traces moves no score, so pairs come in random order.',
    )
  }
  if (filter.finding) scanTraces(job, { suite })
  const erased = erasedTraces(db)
  const found = matchingRefs(db, suite, filter).filter((ref) => !erased.has(ref))
  if (found.length === 0) throw new HoldfastError('bad-input', 'No trace matches this filter.')
  const isWanted = (ref: number, done: number, { length: total }: unknown[]): boolean => {
    if (!params.withEvidence) return true
    job.progress({ label: 'Looking for evidence', done, total })
    return partsOf(db, ref).some(
      ({ part }) => part.output || part.steps || part.patch || part.screenshots?.length,
    )
  }
  const matching = new Set(found.filter(isWanted))
  if (matching.size === 0)
    throw new HoldfastError(
      'bad-input',
      'These traces hold only results, so a reviewer would have nothing to read. Import their trajectories, or queue them all the same.',
    )
  const traces = db.all<Scored>(
    `SELECT ref, task_ref AS task, model, status, score, score_low AS low, score_high AS high
     FROM visible_traces WHERE suite = ?`,
    suite,
  )
  const drawn = shuffled([...matching])
  const traceRefs =
    kind === 'compare'
      ? pairsOf(
          traces.filter(({ ref }, done, all) => !erased.has(ref) && isWanted(ref, done, all)),
          matching,
        )
      : order === 'impact'
        ? byImpact(job, drawn, traces)
        : drawn
  const isPicked = Object.entries(filter).some(
    ([name, value]) => value !== undefined && !STRATA.includes(name),
  )
  const sampled = order === 'random' && !isPicked
  job.progress({ label: 'Filling the queue', done: 0, total: 0 })
  const queue = db.write((tx) => {
    const name = params.name ?? unusedName(listQueues(tx), kind === 'compare' ? 'Comparison' : 'Review')
    const settings = { suite, name, kind, order, perTrace, blind, sampled }
    return createQueue(tx, { ...settings, traceRefs: traceRefs.slice(0, limit) })
  })
  return summariseQueue(db, queue)
}

/** Not made from the filter, which may name a model or a result. */
function unusedName(queues: { name: string }[], stem: string): string {
  const taken = new Set(queues.map((queue) => queue.name))
  let number = 1
  while (taken.has(`${stem} ${number}`)) number += 1
  return `${stem} ${number}`
}

/** Within a tier the order stays random, so that a trace's place says little of its model. */
function byImpact(job: Job, refs: number[], traces: Scored[]): number[] {
  const stakes = ranksAtStake(traces)
  const findings = scoreFindings(job.vault.db)
  const tiers = Map.groupBy(refs, (ref, done) => {
    job.progress({ label: 'Weighing each trace', done, total: refs.length })
    if (findings.get(ref) === 'open') return 'held'
    if (stakes.has(ref)) return 'ranking'
    return judgeAndTestsDisagree(ledgerOf(job.vault.db, ref)?.rows ?? []) ? 'disputed' : 'rest'
  })
  return (['held', 'ranking', 'disputed', 'rest'] as const).flatMap((tier) => tiers.get(tier) ?? [])
}

/** On each task, one trace of each model against one of each other. At least one side matches the filter. */
function pairsOf(traces: Scored[], matching: Set<number>): Sides[] {
  const usable = shuffled(traces.filter((trace) => trace.model !== null && trace.status !== 'error'))
  const pairs = [...Map.groupBy(usable, (trace) => trace.task).values()].flatMap((attempts) => {
    const picks = [...Map.groupBy(attempts, (trace) => trace.model).values()].map(
      (own) => (own.find((trace) => matching.has(trace.ref)) ?? (own[0] as Scored)).ref,
    )
    return picks.flatMap((a, index) => picks.slice(index + 1).map((b): Sides => [a, b]))
  })
  const wanted = pairs.filter((sides) => sides.some((ref) => matching.has(ref)))
  if (wanted.length > 0) return shuffled(wanted)
  throw new HoldfastError(
    'bad-input',
    'No task here has traces from two models, so there is nothing to compare.',
  )
}
