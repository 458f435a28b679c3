import { suitesWithWrongBlocks } from '#core/benchmark/traces/blocks.ts'
import { suitesWithWrongCounts } from '#core/benchmark/traces/counts.ts'
import { digestRemains, erasedTraces, isRemnant } from '#core/benchmark/traces/erasures.ts'
import { purgedLinks } from '#core/review/teams/purge/store.ts'
import { rootOfHeads } from '#core/storage/chain/checkpoint.ts'
import { digestContent, GENESIS, hashLink, VAULT_CHAIN } from '#core/storage/chain/link.ts'
import type { Head, RecordedRow, RecordKind } from '#core/storage/chain/record.ts'
import type { ReadDb } from '#core/storage/database/database.ts'
import type { Job } from '#core/storage/jobs/job.ts'
import type { Params } from '#shared/api/index.ts'
import { messageOf } from '#shared/api/result.ts'
import { type ChainProblem, type CheckReport, damageReport } from '#shared/api/vault.ts'
import { surveyDamage } from './damage.ts'
import { missingHead, missingKeptHeads, readSignedHead, type SignedHead } from './signed-heads.ts'

interface Link {
  ref: number
  chain: number
  seq: number
  at: string
  kind: string
  subject: number
  salt: Buffer
  digest: string
  hash: string
}

const MAX_PROBLEMS = 50

/** Checks the database's pages, then every link in the order written, then that no row lacks a link, and last the stored summaries. */
export async function checkVault(job: Job, { briefs }: Params<'vault.check'>): Promise<CheckReport> {
  const signed = await Promise.all(briefs.map(readSignedHead))
  const damage = surveyDamage(job)
  return damage.length > 0
    ? damageReport(damage)
    : job.vault.db.snapshot((db) => checkSnapshot(db, signed, job))
}

function checkSnapshot(db: ReadDb, signed: SignedHead[], job: Job): CheckReport {
  const heads = new Map<number, Head>()
  const problems: ChainProblem[] = []
  for (const problem of findProblems(db, heads, job)) {
    if (problems.push(problem) === MAX_PROBLEMS) break
  }
  // A kept brief can be read only once it is known to be intact.
  if (problems.length === 0) problems.push(...missingKeptHeads(db))
  problems.push(...signed.flatMap((head) => missingHead(db, head) ?? []))
  return {
    ok: problems.length === 0,
    chains: heads.size,
    links: heads.values().reduce((total, head) => total + head.seq, 0),
    head: heads.get(VAULT_CHAIN)?.hash ?? GENESIS,
    briefs: signed.length,
    erased: erasedTraces(db).size,
    problems,
  }
}

function* findProblems(db: ReadDb, heads: Map<number, Head>, job: Job): Generator<ChainProblem> {
  yield* walkLinks(db, heads, job)
  yield* unrecordedRows(db, job.recordKinds.values())
  for (const suite of new Set([...suitesWithWrongBlocks(db, job), ...suitesWithWrongCounts(db)]))
    yield {
      kind: 'altered-row',
      message: `A stored summary of ${suite || 'the withdrawn traces'} differs from its traces, so its figures may be wrong. A backup that is restored is summed up afresh.`,
    }
}

function* walkLinks(db: ReadDb, heads: Map<number, Head>, job: Job): Generator<ChainProblem> {
  const written = db.value<number>("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'links'")
  const links = db.iterate<Link>(
    `SELECT ref, chain, seq, at, kind, subject, salt, lower(hex(digest)) AS digest, lower(hex(hash)) AS hash
     FROM links ORDER BY ref`,
  )
  const purged = purgedLinks(db)
  let seen = 0
  for (const link of links) {
    job.progress({ label: 'Checking the chains', done: link.ref, total: written })
    const problem =
      breakAt(db, link, heads) ??
      (purged.has(link.ref) ? null : alterationAt(db, link, job.recordKinds.get(link.kind), heads))
    if (problem) yield problem
    heads.set(link.chain, { seq: link.seq, hash: link.hash })
    seen += 1
  }
  // A chain that was cut at its end still hashes correctly; only the count shows it.
  if (seen < written) {
    yield { kind: 'broken-link', message: `${written} links were written, but only ${seen} remain.` }
  }
}

function breakAt(db: ReadDb, link: Link, heads: Map<number, Head>): ChainProblem | null {
  const previous = heads.get(link.chain) ?? { seq: 0, hash: GENESIS }
  if (link.seq !== previous.seq + 1) {
    return { kind: 'broken-link', message: `Link ${previous.seq + 1} of ${chainName(db, link)} is missing.` }
  }
  if (hashLink({ ...link, previous: previous.hash }) === link.hash) return null
  return {
    kind: 'broken-link',
    message: `Link ${link.seq} of ${chainName(db, link)} is broken: its hash does not match.`,
  }
}

function alterationAt(
  db: ReadDb,
  link: Link,
  kind: RecordKind | undefined,
  heads: Map<number, Head>,
): ChainProblem | null {
  const place = (): string => `link ${link.seq} of ${chainName(db, link)}`
  const row = kind && db.get<RecordedRow>(kind.select, link.subject)
  if (!kind || !row)
    return { kind: 'missing-row', message: `The ${link.kind} recorded by ${place()} is gone.` }
  try {
    const { chain, ...content } = row
    const matches =
      digestContent(content, link.salt) === link.digest ||
      isRemnant(db, kind.table, link.subject, digestRemains(row))
    if (chain !== link.chain || !matches) {
      throw new Error('it no longer matches the recorded digest')
    }
    kind.audit?.(db, link.subject, row)
    if (link.kind === 'event' && row.name === 'checkpoint') auditCheckpoint(row, heads)
    return null
  } catch (error) {
    const message = `Row ${link.subject} of ${kind.table}, ${kind.describe(row)}, was altered after ${place()}: ${messageOf(error)}.`
    return { kind: 'altered-row', message }
  }
}

function auditCheckpoint(row: RecordedRow, heads: Map<number, Head>): void {
  const taskHeads = [...heads].filter(([chain]) => chain !== VAULT_CHAIN).sort(([a], [b]) => a - b)
  if (rootOfHeads(taskHeads.map(([, head]) => head.hash)) !== JSON.parse(String(row.detail)).root) {
    throw new Error("a task's chain no longer leads to the root that it holds")
  }
}

function* unrecordedRows(db: ReadDb, kinds: Iterable<RecordKind>): Generator<ChainProblem> {
  for (const { kind, table, select, describe } of kinds) {
    const strays = db.all<{ ref: number }>(
      `SELECT ref FROM ${table} WHERE ref NOT IN (
         SELECT subject FROM links WHERE kind = @kind UNION ALL SELECT subject FROM pending_links WHERE kind = @kind
       ) LIMIT ${MAX_PROBLEMS}`,
      { kind },
    )
    for (const { ref } of strays) {
      const row = db.get<RecordedRow>(select, ref)
      yield {
        kind: 'unrecorded-row',
        message: `Row ${ref} of ${table}${row ? `, ${describe(row)},` : ''} is on no chain.`,
      }
    }
  }
  const hollow = db.all<{ id: string }>(
    `SELECT trace_id AS id FROM traces WHERE ref NOT IN (SELECT trace_ref FROM parts) LIMIT ${MAX_PROBLEMS}`,
  )
  for (const { id } of hollow) yield { kind: 'unrecorded-row', message: `Trace ${id} is on no chain.` }
}

function chainName(db: ReadDb, { chain }: Link): string {
  if (chain === VAULT_CHAIN) return "the vault's chain"
  const task = db.get<{ suite: string; id: string }>('SELECT suite, id FROM tasks WHERE ref = ?', chain)
  return task ? `the chain of task ${task.id} in ${task.suite}` : 'the chain of a deleted task'
}
