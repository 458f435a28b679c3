// A spreadsheet runs a cell that starts like a formula. A leading apostrophe keeps it text.
// Text that already starts that way gets one more, so that reading a cell back is exact.
const FORMULA = /^'*(?:[\t\r]|\s*[=+\-@＝＋－＠])/

export function guardCell(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell
}

export function unguardCell(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell
}
