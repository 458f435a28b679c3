import { headOf } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import { toPage } from '#core/storage/database/paging.ts'
import type { Page } from '#shared/api/method.ts'
import type { TaskDetail, TaskRow } from '#shared/api/tasks.ts'
import { packetId, type TaskSummary } from '#shared/model/task.ts'
import { listExposures } from '../holdouts/exposures.ts'
import { judgeShareOf, type ScoredTrace } from '../scoring/judge-share.ts'
import { blankRows } from '../scoring/score-answer.ts'
import { sealsHolding } from '../seals/store.ts'
import { currentTraceCount, taskHistory } from '../tasks/answered.ts'
import { acceptanceOf } from '../tasks/attestations.ts'
import { requireSuite } from '../tasks/suites.ts'
import { requireTask, TASK_SUMMARY_COLUMNS, withoutSecretTitle } from '../tasks/tasks.ts'
import { fold } from '../traces/fold.ts'
import { partsOf } from '../traces/parts.ts'

const LINKS_SHOWN = 20

export function listTasks(db: ReadDb, suite: string, after: number, limit: number): Page<TaskRow> {
  const rows = db.all<TaskRow & { ref: number; hasChecks: number; attesters: number }>(
    `SELECT ref, ${TASK_SUMMARY_COLUMNS},
       packet -> 'checks' NOT NULL AS hasChecks,
       (SELECT count(DISTINCT fingerprint) FROM attestations WHERE task_ref = k.ref) AS attesters,
       (SELECT count(*) FROM visible_traces WHERE task_ref = k.ref) AS traces,
       (SELECT count(DISTINCT recipient) FROM exposures WHERE task_ref = k.ref AND kind != 'reveal') AS recipients
     FROM current_tasks k WHERE suite = ? AND ref > ? ORDER BY ref LIMIT ?`,
    suite,
    after,
    limit + 1,
  )
  return toPage(rows, limit, ({ ref: _, hasChecks, attesters, ...task }) => ({
    ...withoutSecretTitle(task),
    accepted: hasChecks ? attesters > 1 && acceptanceOf(db, requireTask(db, suite, task.id)).accepted : null,
  }))
}

export function readTask(db: ReadDb, suite: string, id: string): TaskDetail {
  const { taskRef, version, packet } = requireTask(db, suite, id)
  const rows = blankRows(packet.checks ?? [], requireSuite(db, suite).rubric ?? {})
  const seals = sealsHolding(db, taskRef)
  const hasJudge = rows.some((row) => row.decidedBy === 'judge')
  return {
    ...(db.get<TaskSummary>(
      `SELECT ${TASK_SUMMARY_COLUMNS} FROM current_tasks WHERE ref = ?`,
      taskRef,
    ) as TaskSummary),
    packetId: packetId(suite, id, version),
    masked: false,
    packet,
    rows: rows.map(({ earned: _, evidence: __, ...row }) => row),
    judgeShare: judgeShareOf(rows, hasJudge ? ledgersOf(db, taskRef) : []),
    acceptance: packet.checks ? acceptanceOf(db, { taskRef, packet }) : null,
    sealedIn: seals
      .filter(({ taskVersion }) => taskVersion === version)
      .map(({ suiteVersion }) => suiteVersion),
    lastSealed: seals.at(-1) ?? null,
    traces: currentTraceCount(db, taskRef),
    exposures: listExposures(db, suite, id),
    chain: {
      links: headOf(db, taskRef).seq,
      recent: db.all(
        'SELECT seq, at, kind, lower(hex(hash)) AS hash FROM links WHERE chain = ? ORDER BY seq DESC LIMIT ?',
        taskRef,
        LINKS_SHOWN,
      ),
    },
  }
}

function ledgersOf(db: ReadDb, taskRef: number): ScoredTrace[] {
  const { earlier } = taskHistory(db, taskRef)
  return db
    .all<{ ref: number; model: string; version: number }>(
      "SELECT ref, model, task_version AS version FROM visible_traces WHERE task_ref = ? AND model IS NOT NULL AND status != 'error'",
      taskRef,
    )
    .filter(({ version }) => !earlier.has(version))
    .map(({ ref, model }) => ({ model, rows: fold(partsOf(db, ref)).scoredBy?.part.ledger?.rows ?? [] }))
}
