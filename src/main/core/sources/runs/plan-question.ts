import { randomUUID } from 'node:crypto'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import { currentTasks } from '#core/benchmark/tasks/tasks.ts'
import { isAsked, saveQuestion } from '#core/benchmark/traces/scans.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Output, Params } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { isBuiltIn } from '#shared/model/finding.ts'
import { costOf, resolveModel } from '../providers/models.ts'
import { transcriptParts } from './ask-about.ts'
import { obstaclesTo, refuseObstacles } from './obstacles.ts'
import type { Judging, Plan } from './plan.ts'
import { addRun, modestConcurrency, queueJudgings } from './store.ts'

const GUESS = { charactersPerToken: 4, tokensBeside: 800, replyTokens: 300 }

/** Plans a run in which a model answers a question about each trace that it has not answered it for, in random order. */
export function planQuestion(job: Job, params: Params<'findings.ask'>): Output<'findings.ask'> {
  const { db } = job.vault
  const { question, judge, limit = Number.POSITIVE_INFINITY, capUsd = null } = params
  const suite = requireSuite(db, params.suite)
  if (isBuiltIn(question.kind))
    throw new HoldfastError('bad-input', `"${question.kind}" is the name of a built-in kind. Choose another.`)
  const { settings } = resolveModel(db, judge)
  const unanswered = db.all<Omit<Judging, 'check'>>(
    `SELECT ref AS traceRef, task_ref AS taskRef FROM visible_traces t WHERE suite = ? AND status != 'error'
     AND NOT (? AND EXISTS (SELECT 1 FROM scans WHERE trace_ref = t.ref AND kind = ?)) ORDER BY random()`,
    suite.id,
    Number(isAsked(db, suite.id, question)),
    question.kind,
  )
  const judgings: Judging[] = []
  let [calls, characters] = [0, 0]
  for (const [done, trace] of unanswered.entries()) {
    if (judgings.length >= limit) break
    job.progress({ label: 'Measuring the transcripts', done, total: unanswered.length })
    const parts = transcriptParts(db, trace.traceRef)
    if (parts.length > 0) judgings.push({ ...trace, check: question.kind })
    calls += parts.length
    characters += parts.flat().reduce((sum, { text }) => sum + text.length, 0)
  }

  const asked = new Set(judgings.map(({ taskRef }) => taskRef))
  const tasks = currentTasks(db, suite.id).flatMap(({ id, taskRef, version }) =>
    asked.has(taskRef) ? { id, taskRef, version } : [],
  )
  const plan: Plan = {
    nonce: randomUUID(),
    suite,
    tasks,
    models: [],
    seeds: null,
    judge,
    maxRetries: 8,
    question,
  }
  const costUsd = costOf(settings, {
    inputTokens: characters / GUESS.charactersPerToken + calls * GUESS.tokensBeside,
    outputTokens: calls * GUESS.replyTokens,
    cachedTokens: null,
    costUsd: null,
  })
  const obstacles = obstaclesTo(db, plan, capUsd)
  const estimate = {
    calls,
    costUsd,
    models: [{ model: judge, isJudge: true, calls, costUsd }],
    obstacles,
    warnings: [],
  }
  if (params.estimateOnly || judgings.length === 0) return { run: null, traces: judgings.length, estimate }
  refuseObstacles(obstacles)
  return db.write((tx) => {
    saveQuestion(tx, suite.id, question)
    const run = addRun(tx, plan, { concurrency: modestConcurrency(plan), capUsd })
    queueJudgings(tx, run, judgings)
    return { run, traces: judgings.length, estimate }
  })
}
