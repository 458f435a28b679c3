import { holdoutFeature } from '#core/benchmark/holdouts/feature.ts'
import { sealFeature } from '#core/benchmark/seals/feature.ts'
import { searchFeature } from '#core/benchmark/search/feature.ts'
import { suiteFeature } from '#core/benchmark/suites/feature.ts'
import { placeFeature } from '#core/benchmark/suites/places.ts'
import { taskFeature } from '#core/benchmark/suites/task-feature.ts'
import { traceFeature } from '#core/benchmark/traces/feature.ts'
import { analysisFeature } from '#core/reports/analysis/feature.ts'
import { auditFeature } from '#core/reports/audit/feature.ts'
import { briefFeature } from '#core/reports/briefs/feature.ts'
import { challengeFeature } from '#core/reports/challenges/feature.ts'
import { controlFeature } from '#core/reports/controls/feature.ts'
import { dossierFeature } from '#core/reports/dossiers/feature.ts'
import { exportFeature } from '#core/reports/exports/feature.ts'
import { findingRateFeature } from '#core/reports/findings/feature.ts'
import { siteFeature } from '#core/reports/site/feature.ts'
import { verifyFeature } from '#core/reports/verify/feature.ts'
import { deskFeature } from '#core/review/desk/feature.ts'
import { traceViewFeature } from '#core/review/desk/trace-feature.ts'
import { findingFeature } from '#core/review/findings/feature.ts'
import { importedReviewFeature } from '#core/review/imports/feature.ts'
import { queueFeature } from '#core/review/queues/feature.ts'
import { teamFeature } from '#core/review/teams/feature.ts'
import { acceptanceFeature } from '#core/sources/acceptance/feature.ts'
import { agentFeature } from '#core/sources/agents/feature.ts'
import { codingFeature } from '#core/sources/coding/feature.ts'
import { fromGitFeature } from '#core/sources/from-git/feature.ts'
import { importerFeature } from '#core/sources/importers/feature.ts'
import { providerFeature } from '#core/sources/providers/feature.ts'
import { revisionFeature } from '#core/sources/revisions/feature.ts'
import { runFeature } from '#core/sources/runs/feature.ts'
import { taskListFeature } from '#core/sources/task-lists/feature.ts'
import type { Feature, Handler } from '#core/storage/features/feature.ts'
import type { Catalogue, JobKind } from '#core/storage/jobs/job.ts'
import type { MethodName } from '#shared/api/index.ts'
import { demoFeature } from './demo/feature.ts'
import { machineFeature } from './machine/feature.ts'
import { rolloverFeature } from './rollover/feature.ts'
import { unlockingFeature } from './unlocking/feature.ts'
import { upkeepFeature } from './upkeep/feature.ts'

const FEATURES = [
  holdoutFeature,
  sealFeature,
  searchFeature,
  suiteFeature,
  placeFeature,
  taskFeature,
  traceFeature,
  acceptanceFeature,
  agentFeature,
  codingFeature,
  fromGitFeature,
  importerFeature,
  providerFeature,
  runFeature,
  revisionFeature,
  taskListFeature,
  deskFeature,
  traceViewFeature,
  importedReviewFeature,
  findingFeature,
  findingRateFeature,
  queueFeature,
  teamFeature,
  analysisFeature,
  auditFeature,
  briefFeature,
  challengeFeature,
  controlFeature,
  dossierFeature,
  exportFeature,
  siteFeature,
  verifyFeature,
  demoFeature,
  machineFeature,
  rolloverFeature,
  unlockingFeature,
  upkeepFeature,
]

type NamesIn<Each> = Each extends Feature ? keyof Each['methods'] : never

// Typed by what the features answer, so a method that none answers fails to compile where it is looked up.
export const METHODS = Object.fromEntries(gathered(({ methods }) => Object.entries(methods))) as Record<
  NamesIn<(typeof FEATURES)[number]>,
  Handler<MethodName> | JobKind
>

export const CATALOGUE: Catalogue = {
  jobs: gathered(({ methods, jobs }) =>
    Object.entries({ ...methods, ...jobs }).flatMap(([name, each]): [string, JobKind][] =>
      'load' in each ? [[name, each]] : [],
    ),
  ),
  recordKinds: gathered(({ records = [] }) => records.map((each) => [each.kind, each])),
}

function gathered<Value>(
  entriesOf: (feature: Feature) => [name: string, value: Value][],
): Map<string, Value> {
  const all = new Map<string, Value>()
  for (const [name, value] of FEATURES.flatMap(entriesOf)) {
    if (all.has(name)) throw new Error(`Two features register ${name}`)
    all.set(name, value)
  }
  return all
}
