import { sealOf } from '#core/benchmark/seals/store.ts'
import { lastRollover } from '#core/benchmark/suites/rollovers.ts'
import { revisionsOf } from '#core/benchmark/tasks/revisions.ts'
import { findTaskRef } from '#core/benchmark/tasks/tasks.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { BriefKey } from '#shared/api/briefs.ts'
import type { Candidate } from '#shared/model/leaderboard.ts'
import type { Evidence } from '../evidence.ts'
import { countedIn, isCompared } from '../evidence.ts'
import { isSameClient, listBriefs, type OpenedBrief, openBrief } from '../store.ts'
import { isSame, resultIn, supersededFigures, taskScores, versionsIn } from './earlier.ts'
import type { CarriedOver, Correction, EarlierBrief, LastMonth } from './schema.ts'

interface Keyed {
  evidence: Evidence
  key: BriefKey
}

/** Its `also` is filled once the evidence has met the gate. */
export function correctionOf(earlier: OpenedBrief, later: Keyed, reason: string): Correction {
  const before = tracesById(earlier)
  const after = tracesById(later)
  const changes = [...new Map([...after, ...before])].flatMap(([traceId, { task, digest }]) => {
    const [from, to] = [before, after].map((each) => each.get(traceId)).map((each) => each && resultIn(each))
    return isSame([from ?? null], [to ?? null])
      ? []
      : { task, digest, before: from ?? null, after: to ?? null }
  })
  return {
    supersedes: nameOf(earlier),
    reason,
    ...supersededFigures(earlier.evidence),
    also: [],
    changes: changes.sort((a, b) => (a.task + a.digest < b.task + b.digest ? -1 : 1)),
  }
}

/** Against the client's last full brief before the suite's latest rollover. A correction of such a brief compares nothing. */
export function lastMonthOf(db: ReadDb, now: Keyed, corrects = Infinity): LastMonth | undefined {
  const suite = now.evidence.suite.id
  const upTo = lastRollover(db, suite)?.briefs ?? 0
  if (upTo === 0 || corrects <= upTo) return undefined
  const kept = listBriefs(db, suite).find(
    (each) =>
      each.number <= upTo &&
      !each.anonymous &&
      each.status &&
      isSameClient(each.client, now.evidence.prose.client),
  )
  if (!kept) return undefined
  const then = openBrief(db, suite, kept.number, 'compared')
  const shared = sharedTasks(db, then, now)
  const known = tracesById(then)
  const fresh = [...tracesById(now)].flatMap(([traceId, trace]) => (known.has(traceId) ? [] : trace))
  const before = taskScores(countedIn(then.evidence))
  const after = taskScores(countedIn(now.evidence))
  const anew = taskScores(fresh)
  const models = successions(then.evidence, now.evidence).map(([was, model]): LastMonth['models'][number] => {
    const scores = shared.flatMap(([oldName, name]): LastMonth['models'][number]['scores'] => {
      const from = before.get(was)?.get(oldName)
      const to = after.get(model)?.get(name)
      return from && to ? [[from, to, anew.get(model)?.get(name) ?? null]] : []
    })
    return {
      model,
      was: was === model ? undefined : was,
      versions: versionsIn(then.evidence, was),
      scores: scores.sort((a, b) => (String(a) < String(b) ? -1 : 1)),
    }
  })
  return { brief: nameOf(then), corrected: kept.supersededBy !== null, sharedTasks: shared.length, models }
}

/** Each of this month's candidates that no later version has replaced, after last month's that it follows. */
function successions(then: Evidence, now: Evidence): [was: string, model: string][] {
  const newest = ({ candidates }: Evidence): Candidate[] => candidates.filter(({ replaced }) => !replaced)
  const earlier =
    then.format >= 4
      ? newest(then)
      : [...new Set(then.traces.flatMap(({ model }) => model ?? []))].map((model) => ({ model, name: model }))
  return newest(now).flatMap(({ model, name }): [string, string][] => {
    const named = earlier.filter((each) => each.name === name)
    const was = named.find((each) => each.model === model) ?? (named.length === 1 ? named[0] : undefined)
    return was ? [[was.model, model]] : []
  })
}

/** A trace stays under the seal that it ran under. This says how many of them the new seal also vouches for. */
export function carriedOverOf(db: ReadDb, suite: string, traceRefs: number[]): CarriedOver | undefined {
  const rollover = lastRollover(db, suite)
  const seal = rollover && sealOf(db, suite, rollover.version)
  if (!seal) return undefined
  const traces = db
    .all<{ taskRef: number; ran: number; sealed: number; traces: number }>(
      `SELECT t.task_ref AS taskRef, t.task_version AS ran, s.version AS sealed, count(*) AS traces
       FROM json_each(@traces) j CROSS JOIN traces t ON t.ref = j.value
         JOIN sealed_tasks s ON s.task_ref = t.task_ref AND s.seal_ref = @seal
       WHERE coalesce(t.seal_ref, 0) < @seal AND t.task_version <= s.version
       GROUP BY t.task_ref, t.task_version`,
      { seal: seal.ref, traces: JSON.stringify(traceRefs) },
    )
    .filter(({ taskRef, ran, sealed }) => !isRevised(db, taskRef, ran, sealed))
    .reduce((sum, each) => sum + each.traces, 0)
  return { ...seal.summary, traces }
}

function isRevised(db: ReadDb, taskRef: number, after: number, upTo = Infinity): boolean {
  return after < upTo && revisionsOf(db, taskRef).some((version) => after < version && version <= upTo)
}

/** Each task's name in the earlier brief, and in this one. */
function sharedTasks(db: ReadDb, then: Keyed, now: Keyed): [string, string][] {
  const names = namesById(now)
  return [...namesById(then)].flatMap(([id, oldName]): [string, string][] => {
    const name = names.get(id)
    const taskRef = findTaskRef(db, now.evidence.suite.id, id)
    if (name === undefined || taskRef === undefined) return []
    const version = db.value<number>(
      'SELECT coalesce(max(version), 1) FROM task_versions WHERE task_ref = ? AND created_at <= ?',
      taskRef,
      then.evidence.issuedAt,
    )
    return isRevised(db, taskRef, version) ? [] : [[oldName, name]]
  })
}

function namesById({ evidence, key }: Keyed): Map<string, string> {
  return new Map(
    evidence.tasks
      .filter(isCompared)
      .map(({ task, split }) => [split === 'holdout' ? String(key.handles[task]) : task, task]),
  )
}

function tracesById({ evidence, key }: Keyed): Map<string, Evidence['traces'][number]> {
  const ids = new Map(key.traces.map(({ digest, traceId }) => [digest, traceId]))
  return new Map(countedIn(evidence).map((trace) => [String(ids.get(trace.digest)), trace]))
}

function nameOf({ sha256, evidence }: OpenedBrief): EarlierBrief {
  return { sha256, issuedAt: evidence.issuedAt, version: evidence.suite.version }
}
