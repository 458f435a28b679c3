import type {
  GradesExport,
  GradesImport,
  MadePack,
  PackEvent,
  ReceivedPack,
  ReturnedPack,
} from './api/teams.ts'
import { counted } from './display.ts'

export const PACK_EVENT_LABELS: Record<PackEvent, string> = {
  made: 'Traces for',
  opened: 'Traces from',
  returned: 'Grades for',
  merged: 'Grades from',
}

export function madeSummary({ out, to, traces, blind, holdouts }: MadePack): string {
  const exposed = holdouts > 0 ? ` Recorded an exposure for ${counted(holdouts, 'holdout')}.` : ''
  return `Wrote ${blind ? 'a blind' : 'an open'} pack of ${counted(traces, 'trace')} for ${to} to ${out}.${exposed}`
}

export function receivedSummary(pack: ReceivedPack): string {
  if (pack.kind === 'assignment') {
    return pack.added === 0
      ? `Every trace in this pack from ${pack.from} is already in the suite ${pack.suite}.`
      : `Opened ${counted(pack.added, 'trace')} from ${pack.from} into the suite ${pack.suite}.`
  }
  const counts = { grade: pack.grades, note: pack.notes, preference: pack.preferences }
  const added = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
  return added.length === 0
    ? `Everything in this pack from ${pack.from} was already merged.`
    : `Merged ${added.join(', ')} from ${pack.from} into ${pack.suite}.`
}

export function returnedSummary({ out, to, graded, traces }: ReturnedPack): string {
  return `Wrote your work for ${to} to ${out}, with ${graded} of ${counted(traces, 'trace')} graded.`
}

export function gradesImportSummary({ imported, duplicates, rejected, cancelled }: GradesImport): string {
  return [
    `Imported ${counted(imported, 'grade')}${imported > 0 ? ', marked unsigned' : ''}.`,
    duplicates > 0 && `${counted(duplicates, 'was', 'were')} already there.`,
    rejected.length > 0 && `Rejected ${counted(rejected.length, 'row')}.`,
    cancelled && 'Cancelled before the end; import the file again for the rest.',
  ]
    .filter(Boolean)
    .join(' ')
}

export function gradesExportSummary({ out, grades, withheld, holdouts }: GradesExport): string {
  return [
    `Wrote ${counted(grades, 'grade')} to ${out}.`,
    withheld > 0 &&
      `Left out the text of ${counted(withheld, 'grade')} of holdouts; name a recipient to include it.`,
    holdouts > 0 && `Recorded an exposure for ${counted(holdouts, 'holdout')}.`,
  ]
    .filter(Boolean)
    .join(' ')
}
