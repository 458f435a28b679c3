import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { addToSample, questionsOf } from '#core/benchmark/traces/scans.ts'
import { scanTraces } from '#core/review/findings/scan.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Contrast, FindingsReport } from '#shared/api/findings.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { countOf } from '#shared/model/counting.ts'
import { countedRows } from '../analysis/comparison.ts'
import { readComparison } from '../analysis/read.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import { countsOf, type Scan, scansOf } from './counts.ts'
import { rateOf } from './rates.ts'

export function reportFindings(job: Job, { suite, only, pair }: Params<'findings.report'>): FindingsReport {
  requireSuite(job.vault.db, suite)
  scanTraces(job, { suite })
  return job.vault.db.snapshot((db) => {
    const compared = readComparison(db, suite, only)
    const { candidates } = compared
    const rows = countedRows(compared)
    const groups = scansOf(db, suite, rows)
    const scans = groups.flat()
    const traces = Map.groupBy(rows, ({ model }) => model)
    const awaiting = Map.groupBy(
      scans.filter(({ isSampled, state }) => isSampled && state === 'open'),
      ({ kind }) => kind,
    )
    const reasons = reasonsGiven(db, rows)
    const [a = candidates[0]?.model, b = candidates[1]?.model] = pair ?? []
    return {
      models: candidates.map(({ model, name }) => ({ model, name, traces: traces.get(model)?.length ?? 0 })),
      rates: groups.map((group) => rateOf(countsOf(group))),
      reasons: [...Map.groupBy(reasons, ({ reason, model }) => `${reason}\n${model}`).values()].map((own) => {
        const [{ reason, model }] = own as [(typeof own)[number]]
        return { reason, model, traces: own.length }
      }),
      awaiting: [...awaiting].map(([kind, { length }]) => ({ kind, traces: length })),
      questions: questionsOf(db, suite),
      contrasts: a && b && a !== b ? [contrast(rows, scans, a, b), contrast(rows, scans, b, a)] : [],
    }
  })
}

/** Each reason once for a trace, however many reviewers gave it. */
function reasonsGiven(db: ReadDb, rows: StoredRow[]): { reason: string; model: string }[] {
  const models = new Map(rows.map(({ ref, model }) => [ref, model]))
  return db
    .all<{ ref: number; reason: string }>(
      "SELECT DISTINCT trace_ref AS ref, detail ->> 'failureReason' AS reason FROM current_grades WHERE reason IS NOT NULL ORDER BY reason",
    )
    .flatMap(({ ref, reason }) => {
      const model = models.get(ref)
      return model ? { reason, model } : []
    })
}

function contrast(rows: StoredRow[], scans: Scan[], failer: string, passer: string): Contrast {
  const attempts = (model: string, passed: boolean): StoredRow[] =>
    rows.filter((row) => row.model === model && countOf(row).passed === passed)
  const passedTasks = new Set(attempts(passer, true).map(({ task }) => task))
  const failures = attempts(failer, false).filter(({ task }) => passedTasks.has(task))
  const tasks = new Set(failures.map(({ task }) => task))
  const passes = attempts(passer, true).filter(({ task }) => tasks.has(task))
  const shownIn = (among: StoredRow[]): ((kind: Scan[]) => { scanned: number; found: number }) => {
    const refs = new Set(among.map(({ ref }) => ref))
    return (ofKind) => {
      const own = ofKind.filter(({ ref }) => refs.has(ref))
      return {
        scanned: own.length,
        found: own.filter(({ isFlagged, state }) => (state === 'open' ? isFlagged : state === 'confirmed'))
          .length,
      }
    }
  }
  const [inFailures, inPasses] = [shownIn(failures), shownIn(passes)]
  const share = ({ found, scanned }: { found: number; scanned: number }): number =>
    found / Math.max(1, scanned)
  const kinds = [...Map.groupBy(scans, ({ kind }) => kind)]
    .map(([kind, own]) => ({ kind, failures: inFailures(own), passes: inPasses(own) }))
    .filter((each) => each.failures.found > 0)
    .sort((x, y) => share(y.failures) - share(y.passes) - (share(x.failures) - share(x.passes)))
  return { failer, passer, tasks: tasks.size, kinds }
}

/** Draws up to `size` flagged and `size` unflagged traces of each model that are still to be decided. */
export function drawSample(
  job: Job,
  { suite, kind, size }: Params<'findings.sample'>,
): Output<'findings.sample'> {
  const { db } = job.vault
  scanTraces(job, { suite: requireSuite(db, suite).id })
  const scans = db
    .snapshot((at) => scansOf(at, suite, countedRows(readComparison(at, suite))))
    .flat()
    .filter((each) => each.kind === kind)
  if (scans.length === 0)
    throw new HoldfastError('bad-input', `No trace of ${suite} has been scanned for "${kind}".`)
  const drawn = [...Map.groupBy(scans, ({ model, isFlagged }) => `${isFlagged} ${model}`).values()].flatMap(
    (stratum) => {
      const last = stratum
        .filter(({ state }) => state === 'open')
        .slice(0, size)
        .at(-1)
      return last ? stratum.slice(0, stratum.indexOf(last) + 1) : []
    },
  )
  db.write((tx) => {
    for (const { ref } of drawn) addToSample(tx, ref, kind)
  })
  return drawn
    .filter(({ state }) => state === 'open')
    .map(({ traceId, model, isFlagged }) => ({ traceId, model, flagged: isFlagged === 1 }))
}
