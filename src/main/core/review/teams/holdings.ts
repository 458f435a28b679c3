import type { ReadDb } from '#core/storage/database/database.ts'
import type { Holding, RosterEntry, SeenHoldout } from '#shared/api/teams.ts'
import { spokenFingerprint } from '#shared/model/fingerprint.ts'
import { listQueues } from '../queues/queues.ts'
import { reviewedBy } from './packs/store.ts'
import { unfinishedItems } from './reassign.ts'
import { listMembers, type Member } from './roster.ts'

export function readRoster(db: ReadDb): RosterEntry[] {
  return listMembers(db).map((member) => rosterEntry(db, member))
}

export function rosterEntry(db: ReadDb, member: Member): RosterEntry {
  const { ref, name, fingerprint, enrolledAt, revokedAt } = member
  const jobs = holdingsOf(db, member)
  const total = (count: (job: Holding) => number | false): number =>
    jobs.reduce((sum, job) => sum + Number(count(job)), 0)
  return {
    name,
    fingerprint,
    spoken: spokenFingerprint(fingerprint),
    enrolledAt,
    revokedAt,
    holds: total((job) => !job.role && !job.purgedAt && job.sent),
    returned: total((job) => !job.role && job.returned),
    holdsTasks: total((job) => job.role !== null && !job.purgedAt && job.sent),
    returnedTasks: total((job) => job.role !== null && job.returned),
    unfinished: listQueues(db).reduce((sum, queue) => sum + unfinishedItems(db, queue, ref).length, 0),
    seen: seenBy(db, member).length,
    jobs,
  }
}

function holdingsOf(db: ReadDb, { ref, fingerprint }: Member): Holding[] {
  // By the task's suite, which a withdrawn trace still has.
  const rows = db.all<Omit<Holding, 'purgedAt'>>(
    `SELECT k.suite, NULL AS role, count(*) AS sent, sum(${reviewedBy('@ref', 't.ref')}) AS returned
     FROM (SELECT DISTINCT trace_ref FROM sent_traces WHERE identity_ref = @ref) s
       CROSS JOIN traces t ON t.ref = s.trace_ref CROSS JOIN tasks k ON k.ref = t.task_ref GROUP BY k.suite
     UNION ALL
     SELECT k.suite, s.role, count(*), sum(EXISTS (
       SELECT 1 FROM attestations a WHERE a.task_ref = k.ref AND a.role = s.role AND a.fingerprint = @fingerprint))
     FROM (SELECT DISTINCT task_ref, role FROM sent_tasks WHERE identity_ref = @ref) s
       CROSS JOIN tasks k ON k.ref = s.task_ref GROUP BY k.suite, s.role`,
    { ref, fingerprint },
  )
  // A receipt that lacks the latest pack says nothing of what they hold now.
  const sql = `SELECT r.purged_at AS at FROM packs p LEFT JOIN receipts r ON r.pack_ref = p.ref
    WHERE p.identity_ref = ? AND p.suite = ? AND p.event = ? ORDER BY p.ref DESC LIMIT 1`
  return rows.map((row) => ({
    ...row,
    purgedAt:
      db.get<{ at: string | null }>(sql, ref, row.suite, row.role ? `${row.role}-asked` : 'made')?.at ?? null,
  }))
}

/** The holdouts that a member was sent, including those that they have since purged. */
export function seenBy(db: ReadDb, { name }: Member): SeenHoldout[] {
  return db.all(
    `SELECT k.suite, k.id AS task, group_concat(DISTINCT reason) AS how, max(e.created_at) AS lastAt
     FROM exposures e CROSS JOIN tasks k ON k.ref = e.task_ref WHERE e.recipient = ? GROUP BY k.ref ORDER BY k.ref`,
    name,
  )
}
