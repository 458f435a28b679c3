import type { PublishedSite, Rescoring, ScanReport, SuiteAdded, SuiteReport } from '../api/suites.ts'
import type { SealedVersion } from '../api/tasks.ts'
import { counted, sentences } from './display.ts'

// How the window and the command line report each action on a suite.

export function addedSummary({
  suite,
  version,
  added,
  changed,
  unchanged,
}: Omit<SuiteAdded, 'warnings'>): string {
  return `${suite}, version ${version}: ${counted(added, 'task')} added, ${changed} changed, ${unchanged} unchanged.`
}

export function checkSummary({ ok, tasks, samples, trials, findings, accepted }: SuiteReport): string {
  const problems = findings.filter((finding) => finding.severity === 'problem').length
  const solutions = trials.flatMap((trial) => trial.solutions).length
  const tried = [
    (samples.length > 0 || solutions === 0) && counted(samples.length, 'sample answer'),
    solutions > 0 && counted(solutions, 'solution'),
  ]
  return sentences(
    `Checked ${counted(tasks, 'task')} and ${tried.filter(Boolean).join(' and ')}: ${ok ? 'no problems' : counted(problems, 'problem')}.`,
    accepted < tasks && `Not independently verified: ${counted(tasks - accepted, 'task')}.`,
  )
}

export function rescoringSummary({
  scored,
  unchanged,
  pending,
  faults,
  skipped,
  graded,
  errors,
}: Rescoring): string {
  return sentences(
    `Scored ${counted(scored, 'trace')}.`,
    graded > 0 && `Ran the tests on ${counted(graded, 'patch', 'patches')}.`,
    errors.length > 0 &&
      `The sandbox failed on ${counted(errors.length, 'patch', 'patches')}, such as ${errors[0]}`,
    unchanged > 0 && `Unchanged: ${unchanged}.`,
    pending > 0 && `Awaiting a judge or reviewer: ${pending}.`,
    faults > 0 && `Left unscored by a faulty check: ${faults}.`,
    skipped > 0 && `Skipped, for an error or for want of an output, a patch or checks: ${skipped}.`,
  )
}

export function scanSummary({ files, unread, found }: ScanReport): string {
  const tasksOf = (split: string): number =>
    new Set(found.filter((each) => each.split === split).map((each) => `${each.suite}/${each.task}`)).size
  return sentences(
    `Found ${counted(tasksOf('holdout'), 'holdout')} and ${counted(tasksOf('public'), 'public task')} in ${counted(files, 'file')}.`,
    unread.length > 0 &&
      `Not searched: ${counted(unread.length, 'binary or unreadable file')}, such as ${unread[0]}.`,
  )
}

export function siteSummary({ out, tasks, traces, holdouts, withheld }: PublishedSite): string {
  return sentences(
    `Published ${counted(tasks, 'public task')} with ${counted(traces, 'trace')} to ${out}.`,
    holdouts > 0 && `Shown only by handle: ${counted(holdouts, 'holdout')}.`,
    withheld.length > 0 &&
      `Withheld, because it overlaps a holdout: the content of ${counted(withheld.length, 'trace')}, such as ${withheld[0]}.`,
  )
}

export function disclosedVersion({ taskVersion, suiteVersion }: SealedVersion, edited: boolean): string {
  return `It is version ${taskVersion} of the task, as sealed in version ${suiteVersion} of the suite${edited ? ', without the edits made since' : ''}.`
}
