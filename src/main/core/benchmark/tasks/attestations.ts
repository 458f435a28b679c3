import { canonicalJson, sha256 } from '#core/lib/signing/canonical.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import { assertBlobIntact, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { readOwner } from '#core/storage/vault/owner.ts'
import type { Acceptance, Attestation, Role } from '#shared/model/acceptance.ts'
import type { TaskPacket } from '#shared/model/task.ts'
import type { TaskVersion } from './tasks.ts'

type Task = Pick<TaskVersion, 'taskRef' | 'packet'>
export type RoleStatement = Omit<Attestation, 'createdAt'>

export const attestationRecord: RecordKind = {
  kind: 'attestation',
  table: 'attestations',
  select: `SELECT task_ref AS chain, digest, role, name, fingerprint, ok, agreed, compared, environment,
      signed_file AS signedFile, created_at AS createdAt FROM attestations WHERE ref = ?`,
  describe: (row) => `the word of ${row.name} as ${row.role}`,
  audit(db, _, row) {
    if (row.signedFile) assertBlobIntact(db, String(row.signedFile))
  },
}

/** The same in every vault that holds the task, and unchanged by its labels, split and canary, or by the modes that a copy gave its files. */
export function taskDigest({ prompt, files, coding, checks, passMark, samples }: TaskPacket): string {
  return sha256(
    canonicalJson({
      prompt,
      files: files?.map(({ path, sha256: hash }) => [path, hash]),
      coding,
      checks,
      passMark,
      samples,
    }),
  )
}

function attestationsOf(db: ReadDb, { taskRef, packet }: Task): Attestation[] {
  if (!db.get('SELECT 1 FROM attestations WHERE task_ref = ?', taskRef)) return []
  return db
    .all<Attestation & { ref: number }>(
      `SELECT max(ref) AS ref, role, name, fingerprint, ok, agreed, compared, environment, created_at AS createdAt
       FROM attestations WHERE task_ref = ? AND digest = ? GROUP BY role, fingerprint ORDER BY 1`,
      taskRef,
      taskDigest(packet),
    )
    .map(({ ref: _, ...row }) => ({ ...row, ok: Boolean(row.ok) }))
}

/** Stores nothing if this identity's latest attestation is the same, or was signed later. */
export function attest(
  tx: WriteDb,
  task: Task,
  statement: RoleStatement,
  signedFile: string | null = null,
): void {
  const same = ({ createdAt: _, ...known }: Attestation): boolean =>
    canonicalJson(known) === canonicalJson(statement)
  if (attestationsOf(tx, task).some(same)) return
  const { role, name, fingerprint, ok, agreed, compared, environment } = statement
  if (signedFile && isOutdated(tx, task, statement, signedFile)) return
  const ref = tx.run(
    `INSERT INTO attestations (task_ref, digest, role, name, fingerprint, ok, agreed, compared, environment, signed_file, created_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    task.taskRef,
    taskDigest(task.packet),
    role,
    name,
    fingerprint,
    Number(ok),
    agreed,
    compared,
    environment,
    signedFile,
    tx.now,
  )
  record(tx, attestationRecord, ref)
}

function isOutdated(
  db: ReadDb,
  { taskRef, packet }: Task,
  { role, fingerprint }: RoleStatement,
  signedFile: string,
): boolean {
  const signedAt = (file: string): string => JSON.parse(String(readBlob(db, file))).attestation.signedAt
  const last = db.get<{ file: string | null }>(
    `SELECT signed_file AS file FROM attestations WHERE (task_ref, digest, role, fingerprint) = (?, ?, ?, ?)
     ORDER BY ref DESC LIMIT 1`,
    taskRef,
    taskDigest(packet),
    role,
    fingerprint,
  )
  return last?.file ? signedAt(last.file) > signedAt(signedFile) : false
}

/** What the vault's owner would state in a role, before any result. */
export function ownStatement(
  db: ReadDb,
  role: Role,
  environment = `${process.platform} ${process.arch}`,
): RoleStatement {
  const { name, fingerprint } = readOwner(db)
  return { role, name, fingerprint, ok: true, agreed: null, compared: null, environment }
}

/** `owner` is the author until someone signs as that. */
export function acceptanceOf(
  db: ReadDb,
  task: Task,
  owner: RoleStatement = ownStatement(db, 'author'),
): Acceptance {
  const stated = attestationsOf(db, task)
  const createdAt = db.value<string>(
    'SELECT max(created_at) FROM task_versions WHERE task_ref = ?',
    task.taskRef,
  )
  const attestations = stated.some(({ role }) => role === 'author')
    ? stated
    : [{ ...owner, createdAt }, ...stated]
  const reason = lackOf(attestations)
  return { accepted: reason === null, reason, attestations }
}

function lackOf(attestations: Attestation[]): string | null {
  const against = attestations.find(({ ok }) => !ok)
  if (against) return `It failed the check of ${against.name}, as ${against.role}.`
  const holders = (role: Role): string[] =>
    attestations.filter((each) => each.role === role).map((each) => each.fingerprint)
  const independent = (role: Role): string[] =>
    holders(role).filter((key) => !holders('author').includes(key))
  const verifiers = independent('verifier')
  const replicators = independent('grader-replicator')
  const lacking = [
    verifiers.length === 0 && 'a verifier',
    replicators.length === 0 && 'a grader-replicator',
  ].filter(Boolean)
  if (lacking.length > 0) return `It needs ${lacking.join(' and ')} other than its author.`
  return new Set([...verifiers, ...replicators]).size > 1
    ? null
    : 'Its verifier and its grader-replicator are the same identity.'
}
