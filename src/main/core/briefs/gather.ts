import type { BriefDraft, BriefKey, Leak } from '#shared/api/briefs.ts'
import { readThresholds } from '#shared/controls.ts'
import { readCaveats } from '../analysis/read.ts'
import { uncountedTasks } from '../controls/counted.ts'
import { readControlRows } from '../controls/read.ts'
import type { Reporter } from '../jobs/job.ts'
import { countPreferences } from '../review/preferences.ts'
import { sealsInUse } from '../seals/store.ts'
import { checkHistory } from '../suites/check-findings.ts'
import { requireSuite } from '../suites/suites.ts'
import { requireMember } from '../teams/roster.ts'
import type { ReadDb } from '../vault/database.ts'
import { readOwner } from '../vault/owner.ts'
import { type Evidence, FORMAT } from './evidence.ts'
import { gatherTasks } from './gather-tasks.ts'
import { gatherTraces } from './gather-traces.ts'
import { screen } from './screen.ts'
import { previousBrief } from './store.ts'

export interface Gathered {
  /** Its `chainHead` is empty until it is signed. */
  evidence: Evidence
  leaks: Leak[]
  key: BriefKey
}

export function gatherEvidence(
  db: ReadDb,
  suiteId: string,
  draft: BriefDraft,
  now: Date,
  reporter: Reporter,
): Gathered {
  const suite = requireSuite(db, suiteId)
  const { id, title, version, rubric = {} } = suite
  const { countersigner, ...prose } = draft
  const second = countersigner ? requireMember(db, countersigner) : null
  const owner = readOwner(db)
  const controlRows = readControlRows(db, id, reporter)
  const tasks = gatherTasks(db, id, controlRows.tasks, reporter)
  const traces = gatherTraces(db, id, tasks, controlRows.traces, reporter)
  const evidence: Evidence = {
    format: FORMAT,
    suite: { id, title, version },
    issuedAt: now.toISOString(),
    chainHead: '',
    issuer: { name: owner.name, fingerprint: owner.fingerprint },
    countersigner: second && { name: second.name, fingerprint: second.fingerprint },
    prose,
    rubric: Object.entries(rubric).map(([component, weight]) => ({ component, weight })),
    thresholds: readThresholds(suite.controls).thresholds,
    caveats: readCaveats(db, id),
    seals: sealsInUse(db, id, [...uncountedTasks(db, id).keys()]),
    checks: checkHistory(db, id),
    preferences: preferencesOf(db, id, new Set(traces.map(({ outside }) => outside.model))),
    previous: previousBrief(db, id),
    // By handle and digest, because the order of arrival would hint at which holdout is which.
    tasks: [...tasks.values()].map(({ outside }) => outside).sort((a, b) => (a.task < b.task ? -1 : 1)),
    traces: traces
      .map(({ outside }) => outside)
      .sort((a, b) => ((a.task === b.task ? a.digest < b.digest : a.task < b.task) ? -1 : 1)),
  }
  const holdouts = [...tasks.values()].filter(({ outside }) => outside.split === 'holdout')
  return {
    ...screen(db, evidence, { suite, tasks: [...tasks.values()], traces }, reporter),
    key: {
      handles: Object.fromEntries(holdouts.map(({ id: task, outside }) => [outside.task, task])),
      traces: traces.map(({ traceId, salt, content, outside }) => ({
        digest: outside.digest,
        traceId,
        salt,
        content,
      })),
    },
  }
}

function preferencesOf(db: ReadDb, suite: string, models: Set<string | null>): Evidence['preferences'] {
  const pairs = new Map<string, Evidence['preferences'][number]>()
  for (const each of countPreferences(db, suite)) {
    const [a, b] = [each.a, each.b].sort()
    if (!a || !b || a === b || !models.has(a) || !models.has(b)) continue
    const pair = pairs.get(`${a}\n${b}`) ?? { a, b, forA: 0, forB: 0, equal: 0 }
    pairs.set(`${a}\n${b}`, pair)
    pair[each.choice === 'equal' ? 'equal' : each[each.choice] === a ? 'forA' : 'forB'] += each.count
  }
  return [...pairs.values()]
}
