import { vaultCorpus } from '#core/benchmark/holdouts/corpus.ts'
import { findLeaks, refuseLeaks } from '#core/benchmark/holdouts/gate.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { chooseFile, streamToFile } from '#core/lib/files/write-out.ts'
import { BOM, csvLine } from '#core/lib/tables/csv-lines.ts'
import { scanTraces } from '#core/review/findings/scan.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Exported } from '#shared/api/exports.ts'
import type { Params } from '#shared/api/index.ts'
import type { Standing } from '#shared/model/leaderboard.ts'
import { readLeaderboard } from '../analysis/read.ts'
import { refuseEmpty, refuseWorkbookName } from './clearance.ts'

const COLUMNS = [
  'rank',
  'model',
  'score',
  'scoreLow',
  'scoreHigh',
  'passRate',
  'passRateLow',
  'passRateHigh',
  'tasks',
  'traces',
  'passed',
  'failed',
  'timeouts',
  'errors',
  'unscored',
  'coverage',
  'recovery',
  'meanCostUsd',
  'costIndex',
  'costPerPassUsd',
  'p95LatencyMs',
  'verdict',
  'missing',
  'boundLow',
  'boundHigh',
  'reviewed',
]

export async function exportLeaderboard(
  job: Job,
  { suite, out: typed }: Params<'exports.leaderboard'>,
): Promise<Exported> {
  const { db } = job.vault
  refuseWorkbookName(typed)
  scanTraces(job, { suite, passesOnly: true })
  const { models } = db.snapshot((at) => readLeaderboard(at, requireSuite(at, suite).id))
  if (models.length === 0) refuseEmpty('model', 0)
  const names = models.map(({ model }) => ({
    text: model,
    place: { kind: 'suite', field: "models' names" } as const,
  }))
  refuseLeaks(findLeaks(names, vaultCorpus(db, { suite }, job)))
  const out = chooseFile(typed, `${suite}-leaderboard.csv`, { noun: 'a table' })
  await streamToFile(out, [BOM + csvLine(COLUMNS), ...models.map((model) => csvLine(cellsOf(model)))])
  return {
    out,
    written: models.length,
    holdouts: 0,
    holdoutsLeftOut: 0,
    leftOut: [],
    tracesWithheld: 0,
    withheld: [],
  }
}

function cellsOf(standing: Standing): unknown[] {
  const [scoreLow, scoreHigh] = standing.interval ?? []
  const [passRateLow, passRateHigh] = standing.passInterval ?? []
  const [boundLow, boundHigh] = standing.bounds
  const cells: Record<string, unknown> = {
    ...standing,
    boundLow,
    boundHigh,
    scoreLow,
    scoreHigh,
    passRateLow,
    passRateHigh,
  }
  return COLUMNS.map((column) => cells[column])
}
