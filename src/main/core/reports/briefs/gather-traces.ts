import { randomBytes } from 'node:crypto'
import { sha256 } from '#core/lib/signing/canonical.ts'
import { gradedTraces } from '#core/review/teams/agreement/opinions.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import { SCRIPTED } from '#shared/model/trace.ts'
import { asCounted } from '../analysis/results.ts'
import type { StoredRow } from '../analysis/score-rows.ts'
import { modelScores } from '../controls/ranking.ts'
import type { TraceRow } from '../controls/trace-rows.ts'
import type { EvidenceTrace } from './evidence.ts'
import type { GatheredTask } from './gather-tasks.ts'
import { buyerNotes, overriddenTraces } from './reviews.ts'

export interface GatheredTrace {
  traceId: string
  task: GatheredTask
  salt: string
  /** The digests of its parts, which the task's chain records too. */
  content: string
  outside: EvidenceTrace
}

const MODELS_REPRESENTED = 4
const SALT_BYTES = 16

export function gatherTraces(
  db: ReadDb,
  suite: string,
  tasks: Map<number, GatheredTask>,
  rows: StoredRow[],
  controlTraces: TraceRow[],
  reporter: Reporter,
): GatheredTrace[] {
  const controls = new Map(controlTraces.map((each) => [each.ref, each]))
  const grades = new Map(gradedTraces(db, suite, reporter).map((each) => [each.ref, each.opinions]))
  const overridden = overriddenTraces(db, suite)
  const contents = contentsOf(db, suite)
  const renumber = seedNumbering()
  const salts = randomBytes(SALT_BYTES * rows.length)
  const traces = rows.map((row, done): GatheredTrace => {
    if (done % 1000 === 0) reporter.progress({ label: 'Writing the evidence', done, total: rows.length })
    const task = tasks.get(row.task) as GatheredTask
    const { traceId, runSeed, epoch, synthetic, earlier, lacks } = controls.get(row.ref) as TraceRow
    const isHoldout = task.outside.split === 'holdout'
    // A vendor's own logs hold the exact cost, time and seed of each prompt that it was sent.
    const blurred = (value: number | null): number | null =>
      isHoldout && value !== null ? Number(value.toPrecision(2)) : value
    const salt = salts.toString('hex', SALT_BYTES * done, SALT_BYTES * (done + 1))
    const content = contents.get(row.ref) ?? ''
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
      outcome: row.outcome ?? null,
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
  for (const { traceId, task, outside } of representative(traces, notes))
    outside.shown = {
      publicTitle: task.publicTitle,
      notes: (notes.get(traceId) ?? []).map(({ traceId: _, ...note }) => note),
    }
  return traces
}

/** By each trace's ref. */
function contentsOf(db: ReadDb, suite: string): Map<number, string> {
  const contents = new Map<number, string>()
  for (const { ref, digest } of db.iterate<{ ref: number; digest: string }>(
    `SELECT t.ref, p.digest FROM visible_traces t CROSS JOIN visible_parts p ON p.trace_ref = t.ref
     WHERE t.suite = ? ORDER BY t.ref, p.ref`,
    suite,
  )) {
    const before = contents.get(ref)
    contents.set(ref, before ? `${before} ${digest}` : digest)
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

/** Every trace with a note for the buyer, a pass and a failure of each leading model, and a failure if there is any. */
function representative(traces: GatheredTrace[], notes: Map<string, unknown>): Set<GatheredTrace> {
  const chosen = new Set(traces.filter(({ traceId }) => notes.has(traceId)))
  const candidates = traces.filter(({ outside }) => outside.status !== 'error')
  // Trace ids are hashes, so the lowest is an arbitrary pick that stays the same from one preview to the next.
  const lowest = (among: GatheredTrace[]): GatheredTrace | undefined =>
    among.reduce((low, each) => (low && low.traceId < each.traceId ? low : each), among[0])
  const include = (fits: (trace: EvidenceTrace) => boolean): void => {
    if ([...chosen].some(({ outside }) => fits(asCounted(outside)))) return
    const used = new Set([...chosen].map(({ task }) => task))
    const fitting = candidates.filter(({ outside }) => fits(asCounted(outside)))
    const pick = lowest(fitting.filter(({ task }) => !used.has(task))) ?? lowest(fitting)
    if (pick) chosen.add(pick)
  }
  for (const { model } of modelScores(candidates.map(({ outside }) => asCounted(outside))).slice(
    0,
    MODELS_REPRESENTED,
  ))
    for (const passed of [true, false]) include((each) => each.model === model && each.passed === passed)
  include(({ passed }) => passed === false)
  return chosen
}
