import { rolloverMarks } from '#core/benchmark/suites/rollovers.ts'
import { againstTaskReader } from '#core/benchmark/traces/against-task.ts'
import {
  BLOCK_BITS,
  blocksOfSuite,
  blocksOfTasks,
  type TraceBlock,
  type TraceKind,
} from '#core/benchmark/traces/blocks.ts'
import { scoreFindings } from '#core/benchmark/traces/findings.ts'
import { fold } from '#core/benchmark/traces/fold.ts'
import { partsOf } from '#core/benchmark/traces/parts.ts'
import { reviewsIn } from '#core/benchmark/traces/reviews.ts'
import type { Traits } from '#core/benchmark/traces/traits.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { byReviewers, type Sampled, type SampledGrade } from './judged.ts'
import type { ScoreRow } from './results.ts'

/** A trace, with what decides its candidate and whether a comparison takes it. */
export interface StoredRow extends ScoreRow {
  ref: number
  /** It answered an earlier prompt, files or budget of its task. */
  earlier: boolean
  settings: string | null
  agent: string | null
  traits: Traits
  /** The run that made it, or the imported log of one run that held it. */
  run: number | null
  log: number | null
  /** The imported file that brought it, or 0. */
  file: number
  runSeed: number | null
  epoch: number | null
  /** In milliseconds. */
  attemptedAt: number | null
  /** How many rollovers came before it reached the vault, and how many of those before it was attempted. */
  period: number
  datedPeriod: number
}

/** Traces by their places. A row is made when it is asked for, so that a million are never held at once. */
export interface TraceTable {
  places: number[]
  taskAt(place: number): number
  rowAt(place: number): StoredRow
}

// Up to this many tasks, their index finds their traces sooner than a pass over the suite's.
const FEW_TASKS = 200

/** The traces of the given tasks. */
export function readTraceTable(db: ReadDb, suite: string, tasks: Map<number, unknown>): TraceTable {
  const reviews = reviewsIn(db, suite)
  const findings = scoreFindings(db)
  const samples = sampledGrades(db, suite)
  const rollovers = rolloverMarks(db, suite).map(({ lastTrace, at }) => ({ lastTrace, at: Date.parse(at) }))
  const isFew =
    tasks.size <= FEW_TASKS &&
    tasks.size < db.value<number>('SELECT count(*) FROM tasks WHERE suite = ?', suite) / 2
  const againstTask = againstTaskReader(db, isFew ? undefined : suite)
  const blocks = isFew ? blocksOfTasks(db, [...tasks.keys()]) : blocksOfSuite(db, suite)
  const sampled = new Map<number, Sampled>()

  /** Marks are held against the ledger's rows, so the ledger of a judged trace in the sample is read. */
  function sampleOf(ref: number, { judged }: Traits): Sampled | undefined {
    const grades = samples.get(ref)
    if (grades && !sampled.has(ref))
      sampled.set(ref, byReviewers(judged && fold(partsOf(db, ref)).scoredBy?.part.ledger, grades))
    return grades && sampled.get(ref)
  }

  function rowAt(place: number): StoredRow {
    const block = blocks[place >> BLOCK_BITS] as TraceBlock
    const at = place & IN_BLOCK
    const ref = block.ref[at] as number
    const task = block.task[at] as number
    const kind = block.kinds[block.kind[at] as number] as TraceKind
    const { model, traits } = kind
    const { earlier, stale, offPin } = againstTask(
      { taskRef: task, taskVersion: kind.taskVersion, model },
      traits,
    )
    const reviewed = reviews.get(ref)
    const sample = sampleOf(ref, traits)
    const attemptedAt = orNull(block.attemptedAt[at])
    let period = 0
    let datedPeriod = 0
    for (const rollover of rollovers) {
      if (rollover.lastTrace >= ref) continue
      period += 1
      if (attemptedAt === null || rollover.at <= attemptedAt) datedPeriod += 1
    }
    // A literal is several times faster than spreading, and this is made for every trace.
    return {
      ref,
      task,
      model,
      traits,
      status: kind.status,
      score: orNull(block.score[at]),
      passed: kind.passed === null ? null : kind.passed === 1,
      pending: stale || kind.pending === 1,
      offPin,
      earlier,
      review: reviewed?.review ?? null,
      finding: findings.get(ref),
      outcome: reviewed?.outcome ?? null,
      metFailure: kind.metFailure === 1,
      costUsd: orNull(block.costUsd[at]),
      latencyMs: orNull(block.latencyMs[at]),
      provider: traits.provider ?? null,
      modelVersion: traits.modelVersion ?? null,
      class: traits.class ?? null,
      settings: traits.settings ?? null,
      agent: traits.agent ?? null,
      synthetic: traits.synthetic ?? false,
      passDefined: traits.passDefined ?? false,
      automatic: traits.automatic,
      judgedScore: traits.judged?.judgedScore,
      judgedPass: traits.judged?.judgedPass,
      sampledScore: sample?.sampledScore,
      sampledPass: sample?.sampledPass,
      run: kind.run,
      log: traits.logged ? kind.importRef : null,
      file: kind.importRef,
      runSeed: orNull(block.runSeed[at]),
      epoch: kind.epoch,
      attemptedAt,
      period,
      datedPeriod,
    }
  }

  return {
    places: visiblePlaces(db, blocks, tasks),
    taskAt: (place) => blocks[place >> BLOCK_BITS]?.task[place & IN_BLOCK] as number,
    rowAt,
  }
}

const IN_BLOCK = 2 ** BLOCK_BITS - 1

function orNull(figure = Number.NaN): number | null {
  return Number.isNaN(figure) ? null : figure
}

function visiblePlaces(db: ReadDb, blocks: TraceBlock[], tasks: Map<number, unknown>): number[] {
  const unfinished = new Set(db.all<{ ref: number }>('SELECT ref FROM pending_imports').map(({ ref }) => ref))
  const places: number[] = []
  for (const [index, { task, kind, kinds }] of blocks.entries()) {
    const isHidden = kinds.map(({ importRef }) => unfinished.has(importRef))
    for (let at = 0; at < task.length; at++)
      if (tasks.has(task[at] as number) && !isHidden[kind[at] as number])
        places.push((index << BLOCK_BITS) + at)
  }
  return places
}

function sampledGrades(db: ReadDb, suite: string): Map<number, SampledGrade[]> {
  const grades = db.all<SampledGrade & { traceRef: number }>(
    `SELECT trace_ref AS traceRef, outcome, detail -> 'marks' AS marks
     FROM current_grades g CROSS JOIN traces t ON t.ref = g.trace_ref
     WHERE t.suite = ? AND g.sampled = 1 AND g.final IS NULL`,
    suite,
  )
  return Map.groupBy(grades, ({ traceRef }) => traceRef)
}
