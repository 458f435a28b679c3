import type {
  GradesExport,
  GradesImport,
  Holding,
  MadePack,
  PackEvent,
  Purged,
  Reassigned,
  ReceivedPack,
  ReturnedPack,
  RosterEntry,
  SentTasks,
} from '../api/teams.ts'
import { acceptedSummary, failuresOf } from './acceptance-summaries.ts'
import { counted, sentences, showCount, showTime } from './display.ts'

export const PACK_EVENT_LABELS: Record<PackEvent, string> = {
  made: 'Traces for',
  opened: 'Traces from',
  returned: 'Grades for',
  merged: 'Grades from',
  'verifier-asked': 'Tasks to verify for',
  'grader-replicator-asked': 'Tasks to replicate for',
  'tasks-opened': 'Tasks from',
  'result-returned': 'Result for',
  'result-merged': 'Result from',
  'receipt-made': 'Receipt for',
  'receipt-merged': 'Receipt from',
}

export function madeSummary({ out, to, traces, blind, holdouts }: MadePack): string {
  const exposed = holdouts > 0 ? ` Recorded an exposure for ${counted(holdouts, 'holdout')}.` : ''
  return `Wrote ${blind ? 'a blind' : 'an open'} pack of ${counted(traces, 'trace')} for ${to} to ${out}.${exposed}`
}

export function sentTasksSummary({ out, to, role, tasks, holdouts }: SentTasks): string {
  return sentences(
    `Wrote a pack of ${counted(tasks, 'task')} for ${to}, as ${role}, to ${out}.`,
    holdouts > 0 && `Recorded an exposure for ${counted(holdouts, 'holdout')}.`,
  )
}

export function receivedSummary(pack: ReceivedPack): string {
  if (pack.kind === 'attestation') return acceptedSummary(pack)
  if (pack.kind === 'tasks')
    return `Opened ${counted(pack.tasks, 'task')} from ${pack.from} into the suite ${pack.suite}. You are asked to be the ${pack.role}.`
  if (pack.kind === 'receipt') {
    return sentences(
      `${pack.from} states that they purged ${pack.suite} on ${showTime(pack.purgedAt)}. That is their word, and not a proof.`,
      pack.stillHolds && 'It does not cover the latest pack that was made for them.',
    )
  }
  if (pack.kind === 'assignment') {
    return sentences(
      pack.added === 0
        ? `Every trace in this pack from ${pack.from} is already in the suite ${pack.suite}.`
        : `Opened ${counted(pack.added, 'trace')} from ${pack.from} into the suite ${pack.suite}.`,
      pack.updated > 0 && `Updated ${counted(pack.updated, 'trace')}; your grades and notes stay.`,
    )
  }
  const counts = { grade: pack.grades, note: pack.notes, preference: pack.preferences }
  const added = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []))
  return added.length === 0
    ? `Everything in this pack from ${pack.from} was already merged.`
    : `Merged ${added.join(', ')} from ${pack.from} into ${pack.suite}.`
}

export function returnedSummary({ out, to, graded, traces, role, tasks, failed }: ReturnedPack): string {
  if (role)
    return sentences(
      `Signed as the ${role} of ${counted(tasks, 'task')}.`,
      failuresOf({ failed }),
      `Send ${out} to ${to}.`,
    )
  return `Wrote your work for ${to} to ${out}, with ${graded} of ${counted(traces, 'trace')} graded.`
}

export function purgedSummary({ out, to, suite }: Purged): string {
  return `Purged ${suite} from this vault. Send the receipt ${out} to ${to}, and delete the packs and any backups that you made.`
}

export function reassignedSummary({ from, to, moved, released, queues }: Reassigned): string {
  if (queues.length === 0) return `${from} has no unfinished item in a queue.`
  return sentences(
    moved > 0 && `Moved ${counted(moved, 'item')} from ${from} to ${to}.`,
    released > 0 &&
      `Freed ${counted(released, 'item')} for the next reviewer${to ? `, who can't be ${to}, having had ${released > 1 ? 'them' : 'it'} already` : ''}.`,
    `Now make a pack of ${queues.map(({ name }) => `"${name}"`).join(' and of ')}.`,
  )
}

export function revokedSummary({ name, unfinished }: RosterEntry): string {
  return sentences(
    `The key of ${name} is revoked. Its packs are refused from now on, and what was merged stays.`,
    unfinished > 0 && `Reassign their ${counted(unfinished, 'unfinished item')}.`,
  )
}

/** Traces and tasks, as in "6 traces, 1 task". */
export function showWork(traces: number, tasks: number): string {
  return (
    [traces > 0 && counted(traces, 'trace'), tasks > 0 && counted(tasks, 'task')]
      .filter(Boolean)
      .join(', ') || '0'
  )
}

export function holdingLine({ role, sent, returned, purgedAt }: Holding): string {
  return sentences(
    `Returned ${showCount(returned)} of ${role ? `${counted(sent, 'task')} as ${role}` : counted(sent, 'trace')}.`,
    purgedAt !== null && `Purged on ${showTime(purgedAt)}, by their own statement.`,
  )
}

export function gradesImportSummary({ imported, duplicates, rejected, cancelled }: GradesImport): string {
  return sentences(
    `Imported ${counted(imported, 'grade')}${imported > 0 ? ', marked unsigned' : ''}.`,
    duplicates > 0 && `${counted(duplicates, 'was', 'were')} already there.`,
    rejected.length > 0 && `Rejected ${counted(rejected.length, 'row')}.`,
    cancelled && 'Cancelled before the end; import the file again for the rest.',
  )
}

export function gradesExportSummary({ out, grades, withheld, holdouts }: GradesExport): string {
  return sentences(
    `Wrote ${counted(grades, 'grade')} to ${out}.`,
    withheld > 0 &&
      `Left out the text of ${counted(withheld, 'grade')} of holdouts; name a recipient to include it.`,
    holdouts > 0 && `Recorded an exposure for ${counted(holdouts, 'holdout')}.`,
  )
}
