import type { ImportPreview, ImportReport, Withdrawal } from '../api/imports.ts'
import { RESULT_LABELS, TRACE_RESULTS } from '../model/trace.ts'
import { counted, sentences, showCount } from './display.ts'

export function importSummary({
  imported,
  joined,
  duplicates,
  replaced,
  reviews,
  rejected,
  cancelled,
}: ImportReport): string {
  return sentences(
    cancelled && 'Cancelled; no file was left half in.',
    `Imported ${counted(imported, 'trace')}.`,
    joined > 0 && `Joined ${counted(joined, 'record')} to their traces.`,
    replaced > 0 && `Replaced ${counted(replaced, 'earlier trace')}.`,
    reviews > 0 && `Added ${counted(reviews, 'grade or note', 'grades and notes')}, unsigned.`,
    duplicates > 0 && `Passed over ${counted(duplicates, 'duplicate')}.`,
    rejected.length > 0 && `Rejected ${counted(rejected.length, 'file or row', 'files or rows')}.`,
  )
}

export function previewSummary({ formats, traces, tasks, results, partial }: ImportPreview): string {
  if (traces === 0) return 'Nothing here can be imported as it is.'
  const kinds = formats.map(({ format, files }) => `${format} (${counted(files, 'file')})`).join(', ')
  const outcomes = TRACE_RESULTS.filter((result) => results[result] > 0).map(
    (result) => `${showCount(results[result])} ${RESULT_LABELS[result].toLowerCase()}`,
  )
  const found = `${counted(traces, 'trace')} of ${counted(tasks, 'task')}: ${outcomes.join(', ')}.`
  return `${partial ? 'The start alone holds ' : ''}${found}\nRead as ${kinds}.`
}

export function withdrawalSummary({ traces, kept, restored, changed, tasks }: Withdrawal): string {
  return sentences(
    `Withdrew ${counted(traces, 'trace')} and ${counted(tasks, 'task')}.`,
    kept > 0 && `Kept ${counted(kept, 'trace')} that another import also holds.`,
    restored > 0 && `Restored ${counted(restored, 'trace')} that it had replaced.`,
    changed > 0 &&
      `Took its scores and other additions off ${counted(changed, 'trace')} that other imports brought.`,
    'The chain records it.',
  )
}
