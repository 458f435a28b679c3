import type { WriteDb } from '../database/database.ts'
import type { RecordKind } from './record.ts'
/** Deletes rows with all that refer to them, by the schema's own references, so that no table is forgotten. */
export interface Cascade {
  deleteRows(table: string, where: string): void
  /** Leaves the rows of `parent` themselves. */
  deleteChildren(parent: string, where: string): void
  /** The links of the deleted rows. They stay on their chains, without their salts. */
  links: number[]
}

/** `value` fills the one parameter of each `where`. `onRow` sees each row before it goes. */
export function startCascade(
  tx: WriteDb,
  value: string,
  recordKinds: RecordKind[],
  onRow: (table: string, row: Record<string, unknown>) => void,
): Cascade {
  const links: number[] = []

  function deleteChildren(parent: string, where: string): void {
    const references = tx.all<{ table: string; column: string }>(
      `SELECT t.name AS "table", c."from" AS "column" FROM pragma_table_list t, pragma_foreign_key_list(t.name) c
       WHERE t.type = 'table' AND t.schema = 'main' AND c."table" = ?`,
      parent,
    )
    for (const { table, column } of references)
      if (table !== parent) deleteRows(table, `${column} IN (SELECT ref FROM ${parent} WHERE ${where})`)
  }

  function deleteRows(table: string, where: string): void {
    deleteChildren(table, where)
    for (const row of tx.iterate<Record<string, unknown>>(`SELECT * FROM ${table} WHERE ${where}`, value))
      onRow(table, row)
    for (const { kind } of recordKinds.filter((each) => each.table === table)) {
      const sql = `UPDATE links SET subject = 0, salt = x'' WHERE kind = ?
        AND subject IN (SELECT ref FROM ${table} WHERE ${where}) RETURNING ref`
      for (const { ref } of tx.all<{ ref: number }>(sql, kind, value)) links.push(ref)
    }
    tx.run(`DELETE FROM ${table} WHERE ${where}`, value)
  }

  tx.exec('PRAGMA defer_foreign_keys = ON')
  return { deleteRows, deleteChildren, links }
}
