import type { FolderFiles } from '#core/lib/signing/folder-on-disk.ts'
import { type RecordKind, record } from '#core/storage/chain/record.ts'
import { assertBlobIntact, prepareBlob, putBlob, readBlob } from '#core/storage/database/blobs.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import type { BriefKey, KeptBrief } from '#shared/api/briefs.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { type Evidence, evidenceSchema, isCompared, type Previous } from './evidence.ts'
import type { Figures } from './figures.ts'
import { BRIEF_FILE, EVIDENCE_FILE, parseManifest } from './manifest.ts'

type Summary = Omit<KeptBrief, 'number' | 'supersedes' | 'supersededBy' | 'owner'> &
  Previous & {
    supersedes?: number | null
    owner?: string
    /** The client, even of an anonymous brief, so that later ones hide that name too. */
    named?: string
  }

// Kept among a brief's files, where its chain link covers it, and never written out.
const SUMMARY = '.summary'

export const briefRecord: RecordKind = {
  kind: 'brief',
  table: 'briefs',
  select: 'SELECT 0 AS chain, suite, files, handles, created_at AS createdAt FROM briefs WHERE ref = ?',
  describe: (row) => `a brief of ${row.suite}`,
  audit(db, _, row) {
    for (const blob of [row.handles, ...Object.values(JSON.parse(String(row.files)))])
      assertBlobIntact(db, String(blob))
  },
}

export function summaryOf(
  evidence: Evidence,
  { models, status }: Pick<Figures, 'models' | 'status'>,
  anonymous: boolean,
): Summary {
  return {
    issuedAt: evidence.issuedAt,
    version: evidence.suite.version,
    status,
    anonymous,
    client: anonymous ? '' : evidence.prose.client,
    named: evidence.prose.client,
    owner: evidence.owner,
    tasks: evidence.tasks.filter(isCompared).length,
    traces: evidence.traces.length,
    models: models.map(({ model, score }) => ({ model, score })),
  }
}

/** Keeps an issued brief, with the only record of what its handles and digests stand for. Returns its number. */
export function keepBrief(
  tx: WriteDb,
  suite: string,
  files: FolderFiles,
  summary: Summary,
  key: BriefKey,
): number {
  const keep = (content: string | Buffer): string => putBlob(tx, prepareBlob(content))
  const blobs = Object.fromEntries([...files].map(([name, content]) => [name, keep(content)]))
  const named = JSON.stringify({ ...blobs, [SUMMARY]: keep(JSON.stringify(summary)) })
  const sql = 'INSERT INTO briefs (suite, files, handles, created_at) VALUES (?, ?, ?, ?)'
  record(tx, briefRecord, tx.run(sql, suite, named, keep(JSON.stringify(key)), tx.now))
  return tx.value('SELECT count(*) FROM briefs WHERE suite = ?', suite)
}

interface Row {
  blobs: Record<string, string>
  handles: string
}

function rowsOf(db: ReadDb, suite: string): Row[] {
  return db
    .all<{ files: string; handles: string }>(
      'SELECT files, handles FROM briefs WHERE suite = ? ORDER BY ref',
      suite,
    )
    .map(({ files, handles }) => ({ blobs: JSON.parse(files), handles }))
}

function summaryIn(db: ReadDb, { blobs }: Row): Summary {
  const kept = JSON.parse(readBlob(db, String(blobs[SUMMARY] ?? blobs[EVIDENCE_FILE])).toString())
  if (blobs[SUMMARY]) return kept
  // A brief of the first format had no summary and no status.
  const { issuedAt, suite, traces, leaderboard } = kept as Evidence & { leaderboard: Leaderboard }
  return {
    issuedAt,
    version: suite.version,
    status: null,
    anonymous: false,
    client: '',
    tasks: new Set(traces.map(({ task }) => task)).size,
    traces: traces.length,
    models: leaderboard.models.map(({ model, score }) => ({ model, score })),
  }
}

/** Newest first. */
export function listBriefs(db: ReadDb, suite: string): KeptBrief[] {
  const summaries = rowsOf(db, suite).map((row) => summaryIn(db, row))
  return summaries
    .map(
      ({ issuedAt, version, status, anonymous, client, owner = null, traces, supersedes = null }, index) => ({
        number: index + 1,
        issuedAt,
        version,
        status,
        anonymous,
        client,
        owner,
        traces,
        supersedes,
        supersededBy: summaries.findIndex((each) => each.supersedes === index + 1) + 1 || null,
      }),
    )
    .reverse()
}

export function refuseIfSuperseded(db: ReadDb, suite: string, number: number): void {
  const later = listBriefs(db, suite).find(({ supersedes }) => supersedes === number)
  if (later)
    throw new HoldfastError(
      'bad-input',
      `Brief ${later.number} has already superseded brief ${number}. Correct that one instead.`,
    )
}

/** The head of the vault's chain that each kept brief signed. */
export function signedHeads(db: ReadDb): { suite: string; number: number; chainHead: string | undefined }[] {
  return db.all<{ suite: string }>('SELECT DISTINCT suite FROM briefs').flatMap(({ suite }) =>
    rowsOf(db, suite).map(({ blobs }, index) => ({
      suite,
      number: index + 1,
      chainHead: parseManifest(readBlob(db, String(blobs[BRIEF_FILE])).toString())?.chainHead,
    })),
  )
}

export function clientsOf(db: ReadDb, suite: string): string[] {
  return rowsOf(db, suite)
    .map((row) => summaryIn(db, row))
    .map(({ named, client }) => named ?? client)
}

export function isSameClient(a: string, b: string): boolean {
  const [first, second] = [a, b].map((name) => name.normalize().toLowerCase().trim().split(/\s+/).join(' '))
  return first === second
}

/** Whom the kept brief with this `brief.md` was for, in any suite. */
export function clientOfKept(db: ReadDb, sha256: string): string | undefined {
  const row = db.get<{ files: string; handles: string }>(
    'SELECT files, handles FROM briefs WHERE files ->> ? = ?',
    `$."${BRIEF_FILE}"`,
    sha256,
  )
  const summary = row && summaryIn(db, { blobs: JSON.parse(row.files), handles: row.handles })
  return summary && (summary.named ?? summary.client)
}

/** The latest brief that was not anonymous. For a client it is one of their own, since another's would tell them of it. */
export function previousBrief(db: ReadDb, suite: string, forClient?: string): Previous | null {
  for (const row of rowsOf(db, suite).reverse()) {
    const { anonymous, client, issuedAt, version, status, tasks, traces, models } = summaryIn(db, row)
    if (!anonymous && isSameClient(client, forClient ?? client))
      return { issuedAt, version, status, tasks, traces, models }
  }
  return null
}

function requireRow(db: ReadDb, suite: string, number: number): Row {
  const rows = rowsOf(db, suite)
  const row = rows[number - 1]
  if (!row)
    throw new HoldfastError(
      'not-found',
      `The suite ${suite} has no brief ${number}. It has issued ${rows.length}.`,
    )
  return row
}

export function keptFiles(db: ReadDb, suite: string, number: number): FolderFiles {
  const names = Object.entries(requireRow(db, suite, number).blobs).filter(([name]) => name !== SUMMARY)
  return new Map(names.map(([name, blob]) => [name, readBlob(db, blob)]))
}

export function keptKey(db: ReadDb, suite: string, number: number): BriefKey {
  const { blobs, handles } = requireRow(db, suite, number)
  const kept = JSON.parse(readBlob(db, handles).toString())
  return blobs[SUMMARY] ? kept : { handles: kept, traces: [] }
}

export interface OpenedBrief {
  /** Of its `brief.md`. */
  sha256: string
  evidence: Evidence
  key: BriefKey
}

/** `purpose` ends the sentence "it can't be …". */
export function openBrief(db: ReadDb, suite: string, number: number, purpose: string): OpenedBrief {
  const { blobs } = requireRow(db, suite, number)
  const evidence = blobs[SUMMARY] && blobs[EVIDENCE_FILE]
  if (!evidence) {
    const cause = blobs[SUMMARY]
      ? 'is anonymous and has no evidence'
      : 'has the first format, whose evidence has no digests'
    throw new HoldfastError('bad-input', `Brief ${number} ${cause}, so it can't be ${purpose}.`)
  }
  return {
    sha256: String(blobs[BRIEF_FILE]),
    evidence: evidenceSchema.parse(JSON.parse(readBlob(db, evidence).toString())),
    key: keptKey(db, suite, number),
  }
}
