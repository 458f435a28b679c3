import { randomBytes } from 'node:crypto'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { gradedTraces } from '#core/review/teams/agreement/opinions.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { SCRIPTED } from '#shared/model/trace.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import { controlTraceReader } from '../controls/trace-rows.ts'
import type { EvidenceTrace } from './evidence.ts'
import type { GatheredTask } from './gather-tasks.ts'
import { buyerNotes, failureReasonsIn, overriddenTraces } from './reviews.ts'

export interface GatheredTrace {
  traceId: string
  task: GatheredTask
  salt: string
  /** The digests of its parts, which the task's chain records too. */
  content: string
  outside: EvidenceTrace
}

const SALT_BYTES = 16

export function gatherTraces(
  db: ReadDb,
  suite: string,
  tasks: Map<number, GatheredTask>,
  rows: StoredRow[],
  reporter: Reporter,
): GatheredTrace[] {
  const controlTraceOf = controlTraceReader(db)
  const grades = new Map(gradedTraces(db, suite, reporter).map((each) => [each.ref, each.opinions]))
  const reasons = failureReasonsIn(db, suite)
  const overridden = overriddenTraces(db, suite)
  const contents = contentsOf(db, suite)
  const renumber = seedNumbering()
  const salts = randomBytes(SALT_BYTES * rows.length)
  const traces = rows.map((row, done): GatheredTrace => {
    if (done % 1000 === 0) reporter.progress({ label: 'Writing the evidence', done, total: rows.length })
    const task = tasks.get(row.task) as GatheredTask
    const { runSeed, epoch, synthetic, earlier, lacks, sampled } = controlTraceOf(row, task.id)
    const isHoldout = task.outside.split === 'holdout'
    // A vendor's own logs hold the exact cost, time and seed of each prompt that it was sent.
    const blurred = (value: number | null): number | null =>
      isHoldout && value !== null ? Number(value.toPrecision(2)) : value
    const salt = salts.toString('hex', SALT_BYTES * done, SALT_BYTES * (done + 1))
    const { traceId, content } = contents.get(row.ref) as Content
    const outside: EvidenceTrace = {
      task: task.outside.task,
      split: task.outside.split,
      model: row.model,
      status: row.status,
      score: row.score,
      passed: row.passed,
      costUsd: blurred(row.costUsd),
      latencyMs: blurred(row.latencyMs),
      digest: sha256(`${salt} ${content}`),
      class: row.class ?? (synthetic ? (row.model?.startsWith(SCRIPTED) ? 'scripted' : 'synthetic') : null),
      provider: row.provider ?? null,
      modelVersion: row.modelVersion ?? null,
      runSeed: isHoldout && runSeed !== null ? renumber(row.task, runSeed) : runSeed,
      epoch,
      metFailure: row.metFailure,
      synthetic,
      earlier,
      lacks,
      judgedScore: row.judgedScore,
      judgedPass: row.judgedPass,
      sampledScore: row.sampledScore,
      sampledPass: row.sampledPass,
      sampled,
      outcome: row.outcome ?? null,
      failureReason: reasons.get(row.ref),
      grades: grades.get(row.ref)?.map(({ reviewer, outcome }) => ({ reviewer, outcome })),
      overridden: overridden.has(traceId) || undefined,
      pending: row.pending || undefined,
      offPin: row.offPin || undefined,
      passDefined: row.passDefined || undefined,
      review: row.review ?? undefined,
      finding: row.finding,
      automatic: row.automatic,
    }
    return { traceId, task, salt, content, outside }
  })
  const notes = Map.groupBy(buyerNotes(db, suite), (note) => note.traceId)
  for (const { traceId, task, outside } of traces.filter((each) => notes.has(each.traceId)))
    outside.shown = {
      publicTitle: task.publicTitle,
      notes: (notes.get(traceId) ?? []).map(({ traceId: _, ...note }) => note),
    }
  return traces
}

type Content = Pick<GatheredTrace, 'traceId' | 'content'>

/** By each trace's ref. */
function contentsOf(db: ReadDb, suite: string): Map<number, Content> {
  const contents = new Map<number, Content>()
  for (const { ref, traceId, digest } of db.all<{ ref: number; traceId: string; digest: string }>(
    `SELECT t.ref, t.trace_id AS traceId, p.digest FROM visible_traces t CROSS JOIN visible_parts p ON p.trace_ref = t.ref
     WHERE t.suite = ? ORDER BY t.ref, p.ref`,
    suite,
  )) {
    const before = contents.get(ref)
    contents.set(ref, { traceId, content: before ? `${before.content} ${digest}` : digest })
  }
  return contents
}

/** Numbers each task's distinct seeds from 1. */
function seedNumbering(): (task: number, seed: number) => number {
  const seen = new Map<number, number[]>()
  return (task, seed) => {
    const seeds = seen.get(task) ?? []
    seen.set(task, seeds)
    return seeds.indexOf(seed) + 1 || seeds.push(seed)
  }
}
