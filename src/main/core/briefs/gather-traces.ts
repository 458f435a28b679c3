import { randomBytes } from 'node:crypto'
import { SCRIPTED } from '#shared/trace.ts'
import { readScoreRows } from '../analysis/read.ts'
import { modelScores } from '../controls/ranking.ts'
import type { ControlTrace } from '../controls/rows.ts'
import type { Reporter } from '../jobs/job.ts'
import { sha256 } from '../signing/canonical.ts'
import { gradedTraces } from '../teams/agreement/opinions.ts'
import type { ReadDb } from '../vault/database.ts'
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

export function gatherTraces(
  db: ReadDb,
  suite: string,
  tasks: Map<number, GatheredTask>,
  controlTraces: ControlTrace[],
  reporter: Reporter,
): GatheredTrace[] {
  const controls = new Map(controlTraces.map((each) => [each.traceId, each]))
  const grades = new Map(gradedTraces(db, suite, reporter).map((each) => [each.traceId, each.opinions]))
  const [overridden, contents, renumber] = [
    overriddenTraces(db, suite),
    contentsOf(db, suite),
    seedNumbering(),
  ]
  const rows = readScoreRows(db, suite)
  const traces = rows.map(({ traceId, ...row }, done): GatheredTrace => {
    reporter.progress({ label: 'Writing the evidence', done, total: rows.length })
    const task = tasks.get(row.task) as GatheredTask
    const { runSeed, epoch, synthetic, earlier, lacks } = controls.get(traceId) as ControlTrace
    const isHoldout = task.outside.split === 'holdout'
    // A vendor's own logs hold the exact cost, time and seed of each prompt that it was sent.
    const blurred = (value: number | null): number | null =>
      isHoldout && value !== null ? Number(value.toPrecision(2)) : value
    const [salt, content] = [randomBytes(16).toString('hex'), contents.get(traceId) ?? '']
    const { model, status, score, judgedScore, judgedPass, sampledScore, sampledPass } = row
    const outside: EvidenceTrace = {
      ...{ task: task.outside.task, split: task.outside.split, model, status, score },
      passed: row.passed === null ? null : row.passed === 1,
      ...{
        costUsd: blurred(row.costUsd),
        latencyMs: blurred(row.latencyMs),
        digest: sha256(`${salt} ${content}`),
      },
      ...{
        class: row.class ?? (synthetic ? (model?.startsWith(SCRIPTED) ? 'scripted' : 'synthetic') : null),
        provider: row.provider ?? null,
        modelVersion: row.modelVersion ?? null,
      },
      runSeed: isHoldout && runSeed !== null ? renumber(row.task, runSeed) : runSeed,
      ...{ epoch, metFailure: Boolean(row.metFailure), synthetic, earlier, lacks },
      ...{ judgedScore, judgedPass, sampledScore, sampledPass, outcome: row.outcome ?? null },
      grades: grades.get(traceId)?.map(({ reviewer, outcome }) => ({ reviewer, outcome })),
      overridden: overridden.has(traceId) || undefined,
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

function contentsOf(db: ReadDb, suite: string): Map<string, string> {
  const rows = db.all<{ traceId: string; content: string }>(
    `SELECT trace_id AS traceId, group_concat(p.digest, ' ' ORDER BY p.ref) AS content
     FROM visible_traces t CROSS JOIN visible_parts p ON p.trace_ref = t.ref WHERE t.suite = ? GROUP BY t.ref`,
    suite,
  )
  return new Map(rows.map(({ traceId, content }) => [traceId, content]))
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
  // Trace ids are hashes, so the lowest is an arbitrary pick that stays the same from one preview to the next.
  const candidates = traces
    .filter(({ outside }) => outside.status !== 'error')
    .sort((a, b) => (a.traceId < b.traceId ? -1 : 1))
  const include = (fits: (trace: EvidenceTrace) => boolean): void => {
    if ([...chosen].some(({ outside }) => fits(outside))) return
    const used = new Set([...chosen].map(({ task }) => task))
    const fitting = candidates.filter(({ outside }) => fits(outside))
    const pick = fitting.find(({ task }) => !used.has(task)) ?? fitting[0]
    if (pick) chosen.add(pick)
  }
  for (const { model } of modelScores(candidates.map(({ outside }) => outside)).slice(0, MODELS_REPRESENTED))
    for (const passed of [true, false]) include((each) => each.model === model && each.passed === passed)
  include(({ passed }) => passed === false)
  return chosen
}
