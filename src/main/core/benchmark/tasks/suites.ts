import { type RecordKind, record } from '#core/storage/chain/record.ts'
import type { ReadDb, WriteDb } from '#core/storage/database/database.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Json } from '#shared/model/json.ts'
import type { Rubric } from '#shared/model/task.ts'

export interface SuiteDefinition {
  id: string
  title: string
  version: string
  rubric?: Rubric
  failureReasons?: string[]
  controls?: Record<string, Json>
}

export const suiteRecord: RecordKind = {
  kind: 'suite',
  table: 'suite_versions',
  select: 'SELECT 0 AS chain, suite, definition, created_at AS createdAt FROM suite_versions WHERE ref = ?',
  describe: (row) => `suite ${row.suite}`,
}

export function findSuite(db: ReadDb, id: string): SuiteDefinition | undefined {
  const sql = 'SELECT definition FROM suite_versions WHERE suite = ? ORDER BY ref DESC LIMIT 1'
  const row = db.get<{ definition: string }>(sql, id)
  return (row && JSON.parse(row.definition)) ?? undefined
}

export function requireSuite(db: ReadDb, id: string): SuiteDefinition {
  const suite = findSuite(db, id)
  if (suite) return suite
  const known = suiteIds(db)
  const hint = known.length > 0 ? `This vault has: ${known.join(', ')}.` : 'This vault has none yet.'
  throw new HoldfastError('not-found', `There is no suite "${id}". ${hint}`)
}

export function saveSuite(tx: WriteDb, definition: SuiteDefinition): void {
  const sql = 'INSERT INTO suite_versions (suite, definition, created_at) VALUES (?, ?, ?)'
  record(tx, suiteRecord, tx.run(sql, definition.id, JSON.stringify(definition), tx.now))
}

export function ensureSuite(tx: WriteDb, id: string): void {
  if (!findSuite(tx, id)) saveSuite(tx, { id, title: id, version: '1' })
}

export function suiteIds(db: ReadDb): string[] {
  return db
    .all<{ suite: string }>(`SELECT suite FROM suite_versions
       WHERE ref IN (SELECT max(ref) FROM suite_versions GROUP BY suite) AND definition != 'null' ORDER BY suite`)
    .map((row) => row.suite)
}

const CONTENTS = {
  visible_traces: 'traces',
  current_tasks: 'tasks',
  seals: 'a seal',
  briefs: 'a signed brief',
}

/** Its rows stay on the chain, and a last version without a definition ends the suite. */
export function deleteEmptySuite(tx: WriteDb, id: string): void {
  requireSuite(tx, id)
  const held = Object.entries(CONTENTS).find(([table]) =>
    tx.get(`SELECT 1 FROM ${table} WHERE suite = ?`, id),
  )
  if (held)
    throw new HoldfastError('blocked', `Only an empty suite can be deleted, and ${id} has ${held[1]}.`)
  const sql = "INSERT INTO suite_versions (suite, definition, created_at) VALUES (?, 'null', ?)"
  record(tx, suiteRecord, tx.run(sql, id, tx.now))
}
