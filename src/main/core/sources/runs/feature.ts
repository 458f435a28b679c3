import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { Feature } from '#core/storage/features/feature.ts'
import { asJob } from '#core/storage/jobs/job.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { draftPlan } from './draft.ts'
import { estimateRun } from './estimate.ts'
import { runGrid } from './grid.ts'
import { obstaclesTo, refuseObstacles } from './obstacles.ts'
import {
  addRun,
  erroredCells,
  modestConcurrency,
  planOf,
  queueJudgings,
  runRecord,
  stateOf,
  summariseRun,
} from './store.ts'
import { forgetTurns } from './turns.ts'

const RETRIES_LISTED = 200

export const runFeature = {
  methods: {
    'runs.estimate': ({ db }, params) => estimateRun(db(), draftPlan(db(), params), params.capUsd ?? null),

    'runs.create'({ db, write }, params) {
      const { capUsd = null } = params
      const drafted = draftPlan(db(), params)
      const estimate = estimateRun(db(), drafted, capUsd)
      refuseObstacles(estimate.obstacles)
      const concurrency = params.concurrency ?? modestConcurrency(drafted.plan)
      return write((tx) => {
        const run = addRun(tx, drafted.plan, { concurrency, capUsd })
        queueJudgings(tx, run, drafted.judgings)
        return { run, estimate }
      })
    },

    'runs.rerunErrors'({ unlocked, write }, { run }) {
      const summary = summariseRun(unlocked.vault(), run)
      if (summary.rerunBy !== null)
        throw new HoldfastError(
          'bad-input',
          `Run ${summary.rerunBy} already tries the errors of run ${run} again.`,
        )
      if (summary.state !== 'finished' && summary.state !== 'cancelled')
        throw new HoldfastError('bad-input', `Run ${run} is ${summary.state}. Finish or cancel it first.`)
      return write((tx) => {
        const plan = planOf(tx, run)
        const only = erroredCells(tx, run, plan)
        if (only.length === 0) throw new HoldfastError('bad-input', `Run ${run} has no errored traces.`)
        refuseObstacles(obstaclesTo(tx, plan, summary.capUsd))
        return {
          run: addRun(tx, { ...plan, nonce: `${plan.nonce}+`, only }, summary, run),
        }
      })
    },

    'findings.ask': asJob(async () => (await import('./plan-question.ts')).planQuestion),
    'runs.execute': asJob(async () => (await import('./execute.ts')).executeRun, { unattended: true }),

    'runs.stop'({ unlocked, write }, { run, how }) {
      const state = stateOf(unlocked.vault(), run)
      if (state === 'running')
        write((tx) => tx.run('UPDATE run_states SET wish = ? WHERE run_ref = ?', how, run))
      else if (how === 'cancel' && state !== 'finished')
        write((tx) => {
          tx.run("UPDATE run_states SET state = 'cancelled', reasons = '[]' WHERE run_ref = ?", run)
          forgetTurns(tx, run)
        })
      return null
    },

    'runs.list': ({ unlocked, db }, { suite }) =>
      db()
        .all<{ ref: number }>(
          'SELECT ref FROM runs WHERE suite = ? ORDER BY ref DESC',
          requireSuite(db(), suite).id,
        )
        .map(({ ref }) => summariseRun(unlocked.vault(), ref)),

    'runs.grid': ({ unlocked, db }, { run, after, limit }) =>
      runGrid(db(), run, stateOf(unlocked.vault(), run) === 'running', after, limit),

    'runs.retries': ({ db }, { run }) =>
      db()
        .all<{ retry: string }>(
          'SELECT retry FROM run_retries WHERE run_ref = ? ORDER BY ref DESC LIMIT ?',
          run,
          RETRIES_LISTED,
        )
        .map(({ retry }) => JSON.parse(retry)),

    'runs.replay': asJob(async () => (await import('./replay/replay.ts')).replayTraces),
  },
  records: [runRecord],
} satisfies Feature
