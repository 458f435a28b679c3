import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { tryLock } from '#core/lib/files/folder-lock.ts'
import type { WriteDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RunSummary } from '#shared/api/runs.ts'
import { refuseChangedAgents } from '../agents/program.ts'
import { type SandboxContext, sandboxContextFor } from '../coding/sandbox-context.ts'
import { resolveModel } from '../providers/models.ts'
import { questionWork } from './ask-about.ts'
import { attemptWork, type RunContext } from './attempt.ts'
import { callersFor } from './callers.ts'
import { refuseUngradable } from './gradable.ts'
import { judgingWork } from './judging.ts'
import { obstaclesTo, refuseObstacles } from './obstacles.ts'
import { permissionsOf } from './permissions.ts'
import { cellAt, codingPacketsOf, type Judging, modelOf, type Plan, plannedCells } from './plan.ts'
import { type RunEnding, runSchedule } from './schedule.ts'
import { spendingOf } from './spending.ts'
import { lockName, planOf, type RunLimits, summariseRun } from './store.ts'
import { forgetTurns, turnsOf } from './turns.ts'
import { type ModelQueue, queueFor } from './work.ts'

export async function executeRun(job: Job, params: Params<'runs.execute'>): Promise<RunSummary> {
  const { db, folder } = job.vault
  const { run } = params
  const plan = planOf(db, run)
  const release = await claim(folder, run)
  let ending: RunEnding
  let sandboxed: SandboxContext | null = null
  try {
    sandboxed = await sandboxContextFor(
      job,
      plan.suite.id,
      plan.models.length > 0 ? codingPacketsOf(db, plan) : [],
    )
    if (sandboxed) await refuseChangedAgents(sandboxed.sandbox, Object.values(plan.agents ?? {}))
    if (sandboxed) await refuseUngradable(job, sandboxed, run, plan)
    const { concurrency } = db.write((tx) => begin(tx, plan, params))
    ending = await work(job, sandboxed, run, plan, concurrency)
    db.write((tx) => {
      const { state, reasons } = ending
      tx.run(
        'UPDATE run_states SET state = ?, reasons = ? WHERE run_ref = ?',
        state,
        JSON.stringify(reasons),
        run,
      )
      if (state !== 'paused') forgetTurns(tx, run)
    })
  } finally {
    await Promise.resolve(sandboxed?.sandbox.close()).finally(release)
  }
  if (ending.state !== 'paused') rmSync(join(folder, `${lockName(run)}.lock`), { force: true })
  return summariseRun(job.vault, run)
}

async function claim(folder: string, run: number): Promise<() => void> {
  // Someone who only asks whether the run is alive holds its lock for a moment.
  for (let tries = 0; tries < 10; tries++) {
    const release = tryLock(folder, lockName(run))
    if (release) return release
    await pause(30)
  }
  throw new HoldfastError('bad-input', `Run ${run} is already running, in another window or command.`)
}

function begin(tx: WriteDb, plan: Plan, { run, capUsd, concurrency }: Params<'runs.execute'>): RunLimits {
  const stored = tx.get<RunLimits & { state: string }>(
    'SELECT state, concurrency, cap_usd AS capUsd FROM run_states WHERE run_ref = ?',
    run,
  )
  if (!stored || stored.state === 'finished' || stored.state === 'cancelled')
    throw new HoldfastError('bad-input', `Run ${run} is ${stored?.state}, so it can't be resumed.`)
  const limits = {
    concurrency: concurrency ?? stored.concurrency,
    capUsd: capUsd === undefined ? stored.capUsd : capUsd,
  }
  refuseObstacles(obstaclesTo(tx, plan, limits.capUsd))
  tx.run(
    "UPDATE run_states SET state = 'running', wish = NULL, reasons = '[]', concurrency = @concurrency, cap_usd = @capUsd WHERE run_ref = @run",
    { ...limits, run },
  )
  return limits
}

async function work(
  job: Job,
  sandboxed: SandboxContext | null,
  run: number,
  plan: Plan,
  concurrency: number,
): Promise<RunEnding> {
  const { db } = job.vault
  const queues = remainingQueues({
    db,
    run,
    plan,
    sandboxed,
    clock: job.clock,
    judgings: owedJudgings(job, run),
  })
  const models = queues.map((queue) => queue.model)
  const spending = spendingOf(db, run)
  const callers = callersFor(db, models, {
    concurrency,
    maxRetries: plan.maxRetries,
    isCapped: spending.isCapped,
    clock: job.clock,
  })
  const { done: before } = summariseRun(job.vault, run)
  const onRound = (finished: number, left: number, retrying: string | undefined): void =>
    job.report({
      label: `Run ${run}: ${before + finished} of ${before + finished + left}${retrying ? ` (${retrying})` : ''}`,
      done: before + finished,
      total: before + finished + left,
    })
  try {
    return await runSchedule({
      db,
      run,
      queues,
      concurrency,
      callers,
      permissions: permissionsOf(db, plan.suite.id, models),
      spending,
      turns: turnsOf(db, run),
      drop() {
        void callers.close()
        sandboxed?.sandbox.stop()
      },
      signal: job.signal,
      onRound,
    })
  } finally {
    await callers.close()
  }
}

function owedJudgings({ vault }: Job, run: number): Judging[] {
  return vault.db.all(
    `SELECT trace_ref AS traceRef, task_ref AS taskRef, check_name AS "check"
     FROM run_judgings j JOIN traces t ON t.ref = j.trace_ref WHERE run_ref = ? AND NOT done`,
    run,
  )
}

function remainingQueues(context: RunContext): ModelQueue[] {
  const { db, run, plan, judgings } = context
  const made = new Set(
    db.all<{ cell: number }>('SELECT cell FROM run_cells WHERE run_ref = ?', run).map((row) => row.cell),
  )
  const cells = Map.groupBy(
    plannedCells(plan).filter((cell) => !made.has(cell)),
    (cell) => cellAt(plan, cell).model,
  )
  const queues = plan.models.map((name, index) => {
    const model = modelOf(db, plan, name)
    return queueFor(model, cells.get(index) ?? [], (cell) => attemptWork(context, model, cell))
  })
  const judge = plan.judge === null ? null : resolveModel(db, plan.judge)
  return judge
    ? [
        ...queues,
        queueFor(judge, judgings, (judging) =>
          plan.question ? questionWork(db, run, plan, judge, judging) : judgingWork(context, judge, judging),
        ),
      ]
    : queues
}
