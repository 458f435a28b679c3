import { tryLock } from '#core/lib/files/folder-lock.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, Vault, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RunState, RunSummary } from '#shared/api/runs.ts'
import { cellCount, type Judging, type Plan } from './plan.ts'

export const runRecord: RecordKind = {
  kind: 'run',
  table: 'runs',
  select:
    'SELECT 0 AS chain, suite, rerun_of AS rerunOf, plan, created_at AS createdAt FROM runs WHERE ref = ?',
  describe: (row) => `a run of ${row.suite}`,
}

export interface RunLimits {
  concurrency: number
  capUsd: number | null
}

const MODEST_CONCURRENCY = { least: 4, most: 16 }

/** The default concurrency: at least one call for each model, so that a run of many models keeps all of them busy. */
export function modestConcurrency({ models }: Plan): number {
  return Math.min(MODEST_CONCURRENCY.most, Math.max(MODEST_CONCURRENCY.least, models.length))
}

export function addRun(
  tx: WriteDb,
  plan: Plan,
  { concurrency, capUsd }: RunLimits,
  rerunOf: number | null = null,
): number {
  const ref = tx.run(
    'INSERT INTO runs (suite, rerun_of, created_at, plan) VALUES (?, ?, ?, ?)',
    plan.suite.id,
    rerunOf,
    tx.now,
    JSON.stringify(plan),
  )
  tx.run(
    // A rerun is under the same cap as its run, so it starts from what that was charged.
    `INSERT INTO run_states (run_ref, state, cells, concurrency, cap_usd, charged_usd)
     VALUES (?, 'paused', ?, ?, ?, (SELECT total(charged_usd) FROM run_states WHERE run_ref = ?))`,
    ref,
    cellCount(plan),
    concurrency,
    capUsd,
    rerunOf,
  )
  record(tx, runRecord, ref)
  return ref
}

export function queueJudgings(tx: WriteDb, run: number, judgings: Judging[]): void {
  for (const { traceRef, check } of judgings)
    tx.run('INSERT INTO run_judgings (run_ref, trace_ref, check_name) VALUES (?, ?, ?)', run, traceRef, check)
}

export function planOf(db: ReadDb, run: number): Plan {
  const row = db.get<{ plan: string }>('SELECT plan FROM runs WHERE ref = ?', run)
  if (!row) throw new HoldfastError('not-found', `There is no run ${run}.`)
  return JSON.parse(row.plan)
}

/** A rerun that was cancelled still owes the errors that it never reached. */
export function erroredCells(db: ReadDb, run: number, { only }: Plan): number[] {
  const made = db.all<{ cell: number; status: string }>(
    'SELECT cell, status FROM run_cells c JOIN traces t ON t.ref = c.trace_ref WHERE run_ref = ?',
    run,
  )
  const answered = new Set(made.filter(({ status }) => status !== 'error').map(({ cell }) => cell))
  return (only ?? made.map(({ cell }) => cell)).filter((cell) => !answered.has(cell))
}

/** Held by the process that is executing the run, and released by the system if it dies. */
export function lockName(run: number): string {
  return `run-${run}`
}

export function stateOf({ db, folder }: Vault, run: number): RunState {
  const stored = db.get<{ state: RunState }>('SELECT state FROM run_states WHERE run_ref = ?', run)?.state
  if (!stored) throw new HoldfastError('not-found', `There is no run ${run}.`)
  if (stored !== 'running') return stored
  const release = tryLock(folder, lockName(run))
  release?.()
  return release ? 'interrupted' : 'running'
}

export function summariseRun(vault: Vault, run: number): RunSummary {
  const state = stateOf(vault, run)
  const row = vault.db.get<
    Omit<RunSummary, 'reasons' | 'models' | 'seeds'> & Record<'reasons' | 'models' | 'seeds', string>
  >(
    `SELECT r.ref AS run, r.suite, r.created_at AS createdAt, s.reasons, r.plan -> 'models' AS models, r.plan ->> 'judge' AS judge,
       r.plan -> 'seeds' AS seeds, s.concurrency, s.cells + judgings.planned AS total, made.traces + judgings.done AS done,
       made.traces, made.passed, made.errors, (SELECT count(*) FROM run_retries WHERE run_ref = @run) AS retries,
       s.spent_usd AS spentUsd, s.unpriced_calls AS unpricedCalls, s.cap_usd AS capUsd, s.charged_usd AS chargedUsd,
       iif(s.state = 'running' AND s.wish = 'pause', json_array_length(s.in_flight), NULL) AS pauseWaitsFor, r.rerun_of AS rerunOf,
       (SELECT ref FROM runs WHERE rerun_of = @run) AS rerunBy
     FROM runs r JOIN run_states s ON s.run_ref = r.ref,
       (SELECT count(*) AS traces, total(passed) AS passed, total(status = 'error') AS errors
        FROM run_cells c JOIN traces t ON t.ref = c.trace_ref WHERE c.run_ref = @run) made,
       (SELECT count(*) AS planned, total(done) AS done FROM run_judgings WHERE run_ref = @run) judgings
     WHERE r.ref = @run`,
    { run },
  )
  if (!row) throw new HoldfastError('not-found', `There is no run ${run}.`)
  return {
    ...row,
    state,
    pauseWaitsFor: state === 'running' ? row.pauseWaitsFor : null,
    reasons: JSON.parse(row.reasons),
    models: JSON.parse(row.models),
    seeds: JSON.parse(row.seeds),
  }
}
