import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb, Vault } from '#core/storage/database/database.ts'
import type { ProposedRun } from '#shared/api/audit.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { entriesOf, parseEntry } from '#shared/text/agent-entries.ts'
import { counted, listed } from '#shared/text/display.ts'
import { suitsAgents } from '../agents/entries.ts'
import { listAgents } from '../agents/store.ts'
import { listProviders } from '../providers/store.ts'
import { draftPlan } from './draft.ts'
import { estimateRun } from './estimate.ts'
import { refuseObstacles } from './obstacles.ts'
import { cellCount, DEFAULT_SEED, type Drafted, type Plan } from './plan.ts'
import { addRun, modestConcurrency, stateOf } from './store.ts'

/** One trace that a control or an audit asks for. */
export interface Wanted {
  task: string
  model: string
  seed: number
}

interface Terms {
  suite: string
  judge?: string
  capUsd?: number
  estimateOnly: boolean
  completes?: Plan['completes']
}

const MAX_RETRIES = 8

/** Whether a trace's model is one of a provider or an agent in this vault, and so can be run again. */
export function runnableTest(db: ReadDb): (model: string) => boolean {
  const providers = listProviders(db)
  const entries = new Set(listAgents(db).flatMap(entriesOf))
  return (model) => entries.has(model) || providers.some(({ name }) => model.startsWith(`${name}/`))
}

/** Those that a provider or an agent of this vault can make, and a warning of the others. */
export function runnableHere(
  db: ReadDb,
  suite: string,
  all: Wanted[],
): { wanted: Wanted[]; warnings: string[] } {
  const isRunnable = runnableTest(db)
  const packets = new Map(currentTasks(db, suite).map(({ id, packet }) => [id, packet]))
  const { here = [], elsewhere = [] } = Object.groupBy(all, ({ model, task }) => {
    const packet = packets.get(task)
    return isRunnable(model) && packet?.prompt && (!parseEntry(model) || suitsAgents(packet))
      ? 'here'
      : 'elsewhere'
  })
  const warning = `${counted(elsewhere.length, 'missing run')} of ${listed([...new Set(elsewhere.map(({ model }) => model))])} can't be made here, for want of a provider, an agent or a prompt. Make them where the others were made, and import them.`
  return { wanted: here, warnings: elsewhere.length > 0 ? [warning] : [] }
}

/** Records a run of exactly these traces, and calls nobody. */
export function proposeRun(vault: Vault, terms: Terms, wanted: Wanted[], warnings: string[]): ProposedRun {
  const { db } = vault
  const { suite, capUsd = null } = terms
  refuseWhileUnfinished(vault, suite)
  const drafted = draftOf(db, suite, terms.judge ?? lastJudge(db, suite), wanted)
  const plan = {
    ...drafted.plan,
    completes: terms.completes,
    seedsOnlyNumber: drafted.plan.seeds?.every((seed) => seed === DEFAULT_SEED) || undefined,
  }
  const estimate = estimateRun(db, drafted, capUsd)
  const proposal = {
    models: plan.models,
    traces: cellCount(plan),
    estimate: { ...estimate, warnings: [...warnings, ...estimate.warnings] },
  }
  if (terms.estimateOnly) return { run: null, ...proposal }
  refuseObstacles(estimate.obstacles)
  const limits = { concurrency: modestConcurrency(plan), capUsd }
  return { run: db.write((tx) => addRun(tx, plan, limits)), ...proposal }
}

function draftOf(db: ReadDb, suite: string, judge: string | undefined, wanted: Wanted[]): Drafted {
  const tasks = wanted.map(({ task }) => task)
  const models = wanted.map(({ model }) => model)
  const seeds = [...new Set(wanted.map(({ seed }) => seed))]
  const drafted = draftPlan(db, { suite, tasks, models, seeds, judge, maxRetries: MAX_RETRIES })
  const { plan } = drafted
  const places = new Map(plan.tasks.map(({ id }, index) => [id, index]))
  const only = wanted.flatMap(({ task, model, seed }) => {
    const place = places.get(task)
    if (place === undefined) return []
    return (place * plan.models.length + plan.models.indexOf(model)) * seeds.length + seeds.indexOf(seed)
  })
  const possible = plan.only && new Set(plan.only)
  const isJudged = drafted.tasks.some(({ packet }) => packet.checks?.some(({ type }) => type === 'judge'))
  const exact: Plan = {
    ...plan,
    judge: isJudged ? plan.judge : null,
    only: only.filter((cell) => possible?.has(cell) ?? true).sort((a, b) => a - b),
  }
  return { ...drafted, plan: exact }
}

/** The same judge keeps new scores comparable with the old. */
function lastJudge(db: ReadDb, suite: string): string | undefined {
  const judge = db.get<{ judge: string }>(
    "SELECT plan ->> 'judge' AS judge FROM runs WHERE suite = ? AND plan ->> 'judge' NOT NULL AND plan -> 'question' IS NULL ORDER BY ref DESC LIMIT 1",
    suite,
  )?.judge
  return judge !== undefined && runnableTest(db)(judge) ? judge : undefined
}

/** An unfinished run may be about to make the same traces, which would be paid for twice. */
function refuseWhileUnfinished(vault: Vault, suite: string): void {
  const open = vault.db.get<{ run: number }>(
    `SELECT ref AS run FROM runs JOIN run_states ON run_ref = ref
     WHERE suite = ? AND state NOT IN ('finished', 'cancelled')`,
    suite,
  )
  if (open)
    throw new HoldfastError(
      'bad-input',
      `Run ${open.run} is ${stateOf(vault, open.run)}. Finish or cancel it first.`,
    )
}
