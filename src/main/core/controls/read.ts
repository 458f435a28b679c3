import { type ControlsReport, PROVENANCE_FIELDS, readThresholds } from '#shared/controls.ts'
import { SCRIPTED } from '#shared/trace.ts'
import { revisionsOf } from '../audit/revisions.ts'
import type { Reporter } from '../jobs/job.ts'
import { isScripted } from '../scoring/scripted-review.ts'
import { requireSuite } from '../suites/suites.ts'
import { fold } from '../traces/fold.ts'
import { partsOf, type StoredPart } from '../traces/parts.ts'
import type { ReadDb } from '../vault/database.ts'
import { type TaskStanding, taskStandings } from './counted.ts'
import type { ControlTask, ControlTrace } from './rows.ts'
import { judgeControls } from './rules.ts'

/** A trace, with what an audit needs beyond the controls. */
export interface TraceRow extends ControlTrace {
  ref: number
  taskVersion: number
  passed: boolean | null
  provider: string | null
  modelVersion: string | null
  source: string | null
  createdAt: string | null
  inputTokens: number | null
  outputTokens: number | null
  cutOff: boolean
}

export interface SuiteRows {
  tasks: ControlTask[]
  traces: TraceRow[]
}

interface History {
  publicSince: string | null
  wasHoldout: number
  sighted: number
  /** The task's version at the latest decision, if that was to keep it and no sighting has come since. */
  keptAt: number | null
  decided: number
}

export function controlsOf(db: ReadDb, suite: string, now: Date, reporter?: Reporter): ControlsReport {
  const { thresholds, warnings } = readThresholds(requireSuite(db, suite).controls)
  const controls = judgeControls(readControlRows(db, suite, reporter), thresholds, now.toISOString())
  return { met: controls.every(({ met }) => met), controls, thresholds, warnings }
}

/** It reads every trace's parts, so it belongs in a job. */
export function readControlRows(db: ReadDb, suite: string, reporter?: Reporter): SuiteRows {
  const standings = taskStandings(db, suite)
  const rows = standings.map((standing, done) => {
    reporter?.progress({ label: 'Reading traces', done, total: standings.length })
    const history = historyOf(db, standing.taskRef)
    const [revision = 1] = standing.version > 1 ? revisionsOf(db, standing.taskRef) : []
    const hasStatus = standing.status !== null || history.decided === 1
    return { task: toTask(standing, history, revision), traces: tracesOf(db, standing, revision, hasStatus) }
  })
  return { tasks: rows.map(({ task }) => task), traces: rows.flatMap(({ traces }) => traces) }
}

function historyOf(db: ReadDb, taskRef: number): History {
  return db.get<History>(
    `SELECT min(created_at) FILTER (WHERE split = 'public') AS publicSince, max(split = 'holdout') AS wasHoldout,
       EXISTS (SELECT 1 FROM sightings WHERE task_ref = @taskRef) AS sighted,
       EXISTS (SELECT 1 FROM decisions WHERE task_ref = @taskRef) AS decided,
       (SELECT version FROM decisions WHERE decision = 'keep' AND ref = (
          SELECT iif(kind = 'decision', subject, NULL) FROM links
          WHERE chain = @taskRef AND kind IN ('decision', 'sighting') ORDER BY seq DESC LIMIT 1
       )) AS keptAt
     FROM task_versions WHERE task_ref = @taskRef`,
    { taskRef },
  ) as History
}

function toTask(standing: TaskStanding, history: History, revision: number): ControlTask {
  const { id: task, split, retired, leaked, replaced, replacedByHoldout, status } = standing
  const isPublic = split === 'public'
  return {
    ...{ task, split, retired, leaked, replaced },
    unsealed: isPublic && history.wasHoldout === 1 && !replacedByHoldout,
    publicSince: isPublic ? history.publicSince : null,
    circulated: history.sighted === 1 || (!isPublic && history.publicSince !== null),
    proposed: status === 'proposed',
    kept: history.keptAt !== null && history.keptAt >= revision,
  }
}

function tracesOf(db: ReadDb, task: TaskStanding, revision: number, hasStatus: boolean): TraceRow[] {
  const stored = db.all<{ ref: number; traceId: string; taskVersion: number; noted: number }>(
    `SELECT ref, trace_id AS traceId, task_version AS taskVersion,
       EXISTS (SELECT 1 FROM current_grades WHERE trace_ref = t.ref AND trim(note) != '')
         OR EXISTS (SELECT 1 FROM current_notes WHERE trace_ref = t.ref) AS noted
     FROM visible_traces t WHERE task_ref = ? ORDER BY ref`,
    task.taskRef,
  )
  return stored.map(({ noted, ...trace }) => {
    const parts = partsOf(db, trace.ref)
    const { facts, score, passed } = fold(parts)
    const { model, status, runSeed, epoch, provider, modelVersion, source, createdAt } = facts
    const provenance = {
      ...facts,
      traceId: trace.traceId,
      split: task.split,
      reviewerNote: noted || facts.reviewerNote,
      retirementStatus: hasStatus || null,
    }
    return {
      ...trace,
      ...{ model, status, score, passed, runSeed, epoch },
      ...{ provider, modelVersion, source, createdAt },
      inputTokens: facts.inputTokens,
      outputTokens: facts.outputTokens,
      task: task.id,
      synthetic: isSynthetic(parts, model, source),
      earlier: trace.taskVersion < revision,
      cutOff: /token (limit|budget)|\btokens$/.test(facts.statusDetail ?? ''),
      lacks: PROVENANCE_FIELDS.filter((field) => provenance[field] === null),
    }
  })
}

const SYNTHETIC = /(?<![a-z]|non-|not )(synthetic|scripted)(?![a-z])/i

function isSynthetic(parts: StoredPart[], model: string | null, source: string | null): boolean {
  const isFlagged = parts
    .flatMap(({ part }) => Object.entries(part.metadata ?? {}))
    .some(([name, value]) =>
      /^(synthetic|scripted)$/i.test(name)
        ? /^(true|yes|1)$/i.test(String(value))
        : name === 'class' && SYNTHETIC.test(String(value)),
    )
  return (
    isFlagged || isScripted(parts) || Boolean(model?.startsWith(SCRIPTED)) || SYNTHETIC.test(source ?? '')
  )
}
