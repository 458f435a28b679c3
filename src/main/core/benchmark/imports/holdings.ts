import type { Db, WriteDb } from '#core/storage/database/database.ts'
import { letOthersWrite } from '#core/storage/database/write-turn.ts'
import type { PartOrigin } from '../traces/parts.ts'
import { type KeptStatement, keepStatement } from './statements.ts'
/** A part that a file held, and that was there already. */
export interface HeldPart {
  part: number
  origin: PartOrigin
  source: string
}

/** What a file held besides the rows that it added. If an earlier import is withdrawn, this stays. */
export interface Holdings {
  parts: HeldPart[]
  statements: Map<string, KeptStatement>
}

const ROWS_PER_TRANSACTION = 4000

export async function keepHoldings(
  db: Db,
  importRef: number,
  { parts, statements }: Holdings,
): Promise<void> {
  const inSteps = async <Row>(rows: Row[], keep: (tx: WriteDb, row: Row) => void): Promise<void> => {
    for (let done = 0; done < rows.length; done += ROWS_PER_TRANSACTION) {
      if (done > 0) await letOthersWrite()
      db.write((tx) => {
        for (const row of rows.slice(done, done + ROWS_PER_TRANSACTION)) keep(tx, row)
      })
    }
  }
  await inSteps([...statements.values()], (tx, statement) => keepStatement(tx, importRef, statement))
  await inSteps(parts, (tx, { part, origin, source }) =>
    tx.run(
      'INSERT OR IGNORE INTO held_parts VALUES (?, ?, ?, ?)',
      part,
      importRef,
      JSON.stringify(origin),
      source,
    ),
  )
}
