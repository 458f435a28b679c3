import type { ImportReport } from './api/imports.ts'
import { counted } from './display.ts'

export function importSummary({ imported, joined, duplicates, rejected, cancelled }: ImportReport): string {
  return [
    cancelled && 'Cancelled; no file was left half in.',
    `Imported ${counted(imported, 'trace')}.`,
    joined > 0 && `Joined ${counted(joined, 'record')} to their traces.`,
    duplicates > 0 && `Passed over ${counted(duplicates, 'duplicate')}.`,
    rejected.length > 0 && `Rejected ${counted(rejected.length, 'file or row', 'files or rows')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}
