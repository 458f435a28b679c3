import { decisionsOf } from '#core/benchmark/suites/decisions.ts'
import { acceptanceOf } from '#core/benchmark/tasks/attestations.ts'
import { uncountedTasks } from '#core/benchmark/tasks/states.ts'
import { requireSuite } from '#core/benchmark/tasks/suites.ts'
import type { CurrentTask } from '#core/benchmark/tasks/tasks.ts'
import { readRecorded } from '#core/benchmark/traces/recorded.ts'
import { listProviders } from '#core/sources/providers/store.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Reporter } from '#shared/api/events.ts'
import type { AuditFinding, TaskAudit } from '#shared/model/audit.ts'
import { readThresholds, type Thresholds } from '#shared/model/controls.ts'
import type { Rubric } from '#shared/model/task.ts'
import { counted, sentences } from '#shared/text/display.ts'
import { countedRows } from '../analysis/comparison.ts'
import { readComparison, taskLabels } from '../analysis/read.ts'
import { type ModelScore, modelScores, tellingTraces } from '../controls/ranking.ts'
import { readControlTasks } from '../controls/read.ts'
import { type ControlTask, countsAmong } from '../controls/rows.ts'
import type { TraceRow } from '../controls/trace-rows.ts'
import { traceRowReader } from '../controls/trace-rows.ts'
import { failuresAgree, flaky, gradedAnswers } from './answers.ts'
import { type Cliff, findCliff } from './cliff.ts'
import { budget, determinism, discrimination, reproducibility, seal, specificity } from './factors.ts'
import {
  atFault,
  ceiling,
  circulated,
  failedCheck,
  mislabelled,
  nonePass,
  providerErrors,
} from './findings.ts'
import { changedInputs } from './inputs.ts'
import { assess } from './verdict.ts'

/** What each task's audit needs of the whole suite. */
export interface AuditScope {
  rubric: Rubric
  thresholds: Thresholds
  /** The model that each candidate's traces name. */
  names: Map<string, string>
  ranking: ModelScore[]
  /** Without scripted and synthetic traces. */
  realRanking: ModelScore[]
  tasks: Map<string, ControlTask>
  byTask: Map<string, TraceRow[]>
  uncounted: Map<number, string>
  /** Whether each provider is on another machine. */
  hosted: Map<string, boolean>
}

/** Its findings may name parts of a holdout, so it passes through the mask on its way to a screen. */
export type Unmasked<Audit extends TaskAudit> = Omit<Audit, 'findings'> & {
  findings: (AuditFinding | Cliff)[]
}

export function readScope(db: ReadDb, suite: string, reporter: Reporter): AuditScope {
  const { rubric = {}, controls } = requireSuite(db, suite)
  // A retired task is audited too, and so is what a revision set aside.
  const compared = readComparison(db, suite, {}, taskLabels(db, suite, new Map()))
  const earlier = compared.setAside().filter(({ setAside }) => setAside === 'earlier')
  const tasks = readControlTasks(db, suite, reporter)
  const rowOf = traceRowReader(db, suite, reporter)
  const rows = [...countedRows(compared), ...earlier]
    .sort((a, b) => a.ref - b.ref)
    .map((row) => rowOf(row, (tasks.get(row.task) as ControlTask).task))
  const traces = rows.filter(countsAmong([...tasks.values()])).filter((trace) => !trace.earlier)
  const isLoopback = (url: string): boolean => /^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(url).hostname)
  return {
    rubric,
    thresholds: readThresholds(controls).thresholds,
    names: new Map(compared.candidates.map(({ model, name }) => [model, name])),
    ranking: modelScores(traces),
    realRanking: modelScores(traces.filter(({ synthetic }) => !synthetic)),
    tasks: new Map(tasks.values().map((each) => [each.task, each])),
    byTask: Map.groupBy(rows, ({ task }) => task),
    uncounted: uncountedTasks(db, suite),
    hosted: new Map(listProviders(db).map(({ name, baseUrl }) => [name, !isLoopback(baseUrl)])),
  }
}

/** The traces to judge a task by. */
export function currentTraces(all: TraceRow[]): TraceRow[] {
  return tellingTraces(all.filter(({ earlier }) => !earlier))
}

export function auditTask(db: ReadDb, scope: AuditScope, task: CurrentTask): Unmasked<TaskAudit> {
  const { packet } = task
  const { rubric, thresholds } = scope
  const all = scope.byTask.get(task.id) ?? []
  const traces = currentTraces(all)
  const answers = gradedAnswers(db, traces, packet)
  const changed = changedInputs(db, task)
  const measures = {
    determinism: determinism(packet, rubric),
    discrimination: discrimination(traces, thresholds.spread),
    seal: seal(packet, changed),
    specificity: specificity(packet, rubric),
    reproducibility: reproducibility(
      packet,
      scope.hosted.get(packet.pins?.model?.split('/')[0] ?? '') ?? null,
    ),
    budget: budget(packet, traces),
  }
  const findings = [
    ...(changed > 0 ? [{ kind: 'broken-seal' as const, message: measures.seal.reason }] : []),
    ...mislabelled(packet.difficulty, traces, thresholds),
    ...cliffOf(db, task, traces, thresholds),
    ...ceiling(traces, scope.ranking, thresholds),
    ...circulated(scope.tasks.get(task.id) as ControlTask),
    ...failedCheck(acceptanceOf(db, task)),
    ...nonePass(traces),
    ...failuresAgree(answers),
    ...flaky(answers),
    ...atFault(traces),
    ...providerErrors(traces),
  ]
  return {
    task: task.id,
    split: packet.split,
    difficulty: packet.difficulty ?? null,
    ...assess(measures, findings),
    findings,
    basis: basisOf(traces, all.length),
    uncounted: scope.uncounted.get(task.taskRef) ?? null,
    decision: decisionsOf(db, task.taskRef)[0]?.decision ?? null,
  }
}

function cliffOf(db: ReadDb, { packet }: CurrentTask, traces: TraceRow[], thresholds: Thresholds): Cliff[] {
  if (packet.coding?.kind !== 'phased') return []
  const stops = traces.flatMap(({ ref, model, status }) => {
    if (model === null || status === 'error') return []
    const result = readRecorded(db, ref).playback?.attempts?.at(-1)?.results.at(-1)
    return result ? { model, result } : []
  })
  return [findCliff(packet.coding.phases, stops, thresholds.cliffShare) ?? []].flat()
}

function basisOf(traces: TraceRow[], all: number): string {
  if (all === 0) return 'It has no traces yet.'
  return sentences(
    traces.length < all
      ? `From ${traces.length} of ${counted(all, 'trace')}; the rest are scripted, synthetic or answers to an earlier version.`
      : `From ${counted(all, 'trace')}.`,
    traces.some(({ synthetic }) => synthetic) && 'Only scripted or synthetic ones can speak for it so far.',
  )
}
