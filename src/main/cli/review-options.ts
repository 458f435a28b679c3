import { type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Grade, type Mark, OUTCOME_LABELS, OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import { SPLITS } from '#shared/model/task.ts'
import { STATUSES, TRACE_RESULTS, type TraceDetail } from '#shared/model/trace.ts'
import { OUTCOME_EFFECTS, OUTCOME_MEANINGS } from '#shared/text/counting.ts'
import { counted } from '#shared/text/display.ts'

export function withFilterOptions(command: Command): Command {
  return command
    .option('--model <name>', 'only this model')
    .option('--task <id>', 'only this task')
    .addOption(new Option('--split <split>', 'only this split').choices(SPLITS))
    .addOption(new Option('--status <status>', 'only this status').choices(STATUSES))
    .addOption(new Option('--result <result>', 'only this result').choices(TRACE_RESULTS))
    .option('--passed-by <model>', 'only on tasks that this model has passed')
    .option('--finding <kind>', 'only traces with such a finding that is not dismissed')
    .option('--sampled-for <kind>', 'only the undecided traces of the sample for this kind')
    .option('--failure-reason <reason>', 'only where a reviewer gave this reason')
    .addOption(new Option('--outcome <outcome>', 'only where a reviewer gave this outcome').choices(OUTCOMES))
    .option('--domain <domain>', 'only tasks of this domain')
    .option('--category <category>', 'only tasks of this category')
    .option('--difficulty <difficulty>', 'only tasks of this difficulty')
    .option('--graded', 'only traces that have a grade')
    .option('--no-graded', 'only traces that have none')
    .option('--text <text>', "only where a task's id or title, the model or the trace's id holds this")
}

export interface GradeOptions {
  outcome: Outcome
  note?: string
  forBuyer?: boolean
  reason?: string | false
  excerpt?: string
  met?: string[]
  notMet?: string[]
  found?: string[]
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

export function withGradeOptions(command: Command): Command {
  return command
    .addOption(new Option('--outcome <outcome>', 'the outcome').choices(OUTCOMES).makeOptionMandatory())
    .addHelpText(
      'after',
      ['', ...OUTCOMES.map((each) => `${each}: ${OUTCOME_MEANINGS[each]} ${OUTCOME_EFFECTS[each]}`)].join(
        '\n',
      ),
    )
    .option('--note <text>', 'a note; without it, an earlier note is kept')
    .option('--for-buyer', 'print the note in briefs; otherwise it stays internal')
    .option('--no-for-buyer', 'make an earlier note internal')
    .option('--reason <reason>', "a failure reason, from the built-in list or the suite's")
    .option('--no-reason', 'drop an earlier failure reason')
    .option('--met <check>', 'mark a criterion as met; may be repeated', repeated)
    .option('--not-met <check>', 'mark a criterion as not met; may be repeated', repeated)
    .option('--found <number>', "tick an item of the task's expected evidence; may be repeated", repeated)
    .option('--excerpt <text>', 'the part of the answer that shows why')
}

export function marksOf(met: string[] = [], notMet: string[] = []): Mark[] {
  const both = met.find((check) => notMet.includes(check))
  if (both) throw new HoldfastError('bad-input', `"${both}" can't be both met and not met.`)
  return [...met, ...notMet].map((check) => ({ check, met: met.includes(check) }))
}

/** `read` is called only for `--found`, since reading a holdout is an exposure. */
export async function gradeFieldsOf(
  { reason, met, notMet, found, ...fields }: GradeOptions,
  read: () => Promise<TraceDetail>,
): Promise<Omit<Input<'grades.save'>, 'traceId'>> {
  const moreMarks = marksOf(met, notMet)
  const expected = found ? ((await read()).packet.expectedEvidence ?? []) : []
  const evidenceSeen = found?.map((number) => {
    const item = expected[Number(number) - 1]
    if (item !== undefined) return item
    throw new HoldfastError(
      'bad-input',
      `--found ${number}: the task lists ${counted(expected.length, 'item')} of expected evidence.`,
    )
  })
  return {
    ...fields,
    evidenceSeen,
    failureReason: reason === false ? null : reason,
    moreMarks,
  }
}

export function gradeSaved({ outcome, note, forBuyer }: Grade): string {
  const audience = note === null ? '' : forBuyer ? ', with a note for the buyer' : ', with an internal note'
  return `Saved: ${OUTCOME_LABELS[outcome]}${audience}.`
}
