import { stringify } from 'csv-stringify/sync'
import { guardCell } from './formulas.ts'

/** Without it, Excel reads UTF-8 as Windows-1252. */
export const BOM = '\uFEFF'

/** Unknown is an empty cell, and a list or object is JSON. */
export function csvLine(cells: unknown[]): string {
  const written = (cell: unknown): string =>
    typeof cell === 'string'
      ? guardCell(cell)
      : cell === null || cell === undefined
        ? ''
        : JSON.stringify(cell)
  // Every cell is quoted: a spreadsheet that splits on semicolons or tabs would otherwise find a formula inside one.
  return stringify([cells.map(written)], { record_delimiter: 'windows', quoted: true })
}
