import { type Command, Option } from 'commander'
import type { Output } from '#shared/api/index.ts'
import type { Agreement, Calibration, Dispute } from '#shared/model/agreement.ts'
import { OUTCOME_LABELS, OUTCOMES, type Outcome } from '#shared/model/grade.ts'
import {
  agreementSummary,
  calibrationCaveats,
  calibrationSummary,
  correctionOf,
  disputeState,
  showCoefficient,
  undefinedCaveat,
} from '#shared/text/agreement.ts'
import { counted, showCount, showRate } from '#shared/text/display.ts'
import { type Cli, example } from '../cli.ts'
import { marksOf } from '../review-options.ts'
import { table } from '../terminal.ts'

interface Decision {
  outcome: Outcome
  note?: string
  forBuyer?: boolean
  met?: string[]
  notMet?: string[]
}

export function addAgreementCommands(program: Command, cli: Cli): void {
  const reading = (
    name: string,
    description: string,
    report: (found: Output<'agreement.measure'>) => void,
  ): void => {
    program
      .command(name)
      .description(description)
      .requiredOption('--suite <id>', 'the suite')
      .addHelpText('after', example(`${name} --suite support-bot`))
      .action(async ({ suite }: { suite: string }) => {
        await cli.unlock()
        report(await cli.callLong('agreement.measure', { suite }))
      })
  }

  reading('agreement', 'measure how far reviewers agree: raw, kappa and alpha', ({ agreement }) =>
    cli.report(agreement, () => describeAgreement(agreement)),
  )
  reading('disputes', 'list the traces that reviewers disagree on, and who decided them', ({ disputes }) =>
    cli.report(disputes, () => disputes.map(describeDispute).join('\n') || 'Reviewers disagree on no trace.'),
  )
  reading('calibration', 'hold each judge against the reviewers, and list where it erred', ({ judges }) =>
    cli.report(
      judges,
      () => judges.map(describeJudge).join('\n\n') || 'No trace that a judge decided has a grade yet.',
    ),
  )

  program
    .command('adjudicate')
    .description("give a trace its final grade, in the owner's name; the reviewers' grades stay")
    .argument('<trace>', "the trace's id")
    .addOption(new Option('--outcome <outcome>', 'the outcome').choices(OUTCOMES).makeOptionMandatory())
    .option('--note <text>', 'why')
    .option('--for-buyer', 'print the note in briefs; otherwise it stays internal')
    .option('--met <check...>', 'criteria that are met')
    .option('--not-met <check...>', 'criteria that are not')
    .addHelpText('after', example('adjudicate t-3f9a1c0b7d2e4f6a8b1c --outcome partial --not-met reviewer-3'))
    .action(async (traceId: string, { met, notMet, ...decision }: Decision) => {
      const moreMarks = marksOf(met, notMet)
      await cli.unlock()
      const grade = await cli.call('agreement.decide', { traceId, ...decision, moreMarks })
      cli.report(
        { traceId, ...grade },
        () => `Final: ${OUTCOME_LABELS[grade.outcome]}, decided by ${grade.reviewer}.`,
      )
    })
}

function describeAgreement(agreement: Agreement): string {
  const { items, alpha, pairs, disputes } = agreement
  if (items === 0) return agreementSummary(agreement)
  const labels = OUTCOMES.map((outcome) => OUTCOME_LABELS[outcome])
  return [
    agreementSummary(agreement),
    `Krippendorff's alpha: ${showCoefficient(alpha.nominal)} nominal, ${showCoefficient(alpha.ordinal)} ordinal.`,
    `${counted(disputes.open, 'disagreement')} open, ${showCount(disputes.decided)} decided.`,
    ...undefinedCaveat(agreement),
    ...pairs.flatMap(({ a, b, items, raw, kappa, confusion }) => [
      `\n${a} (rows) and ${b} (columns): ${counted(items, 'trace')}, ${showRate(raw)} the same, kappa ${showCoefficient(kappa)}`,
      matrix(labels, labels, confusion),
    ]),
  ].join('\n')
}

function describeDispute(dispute: Dispute): string {
  const grades = dispute.grades.map(({ reviewer, outcome }) => `${reviewer}: ${OUTCOME_LABELS[outcome]}`)
  return `${dispute.traceId} (${dispute.task})\n  ${grades.join('; ')}\n  ${disputeState(dispute)}`
}

function describeJudge(judge: Calibration): string {
  return [
    `${judge.judge}: ${calibrationSummary(judge)}`,
    matrix(['Reviewers: met', 'Reviewers: not met'], ['Judge: met', 'Judge: not met'], judge.confusion),
    ...calibrationCaveats(judge),
    ...judge.errors.map(
      (error) => `- Erred on ${error.traceId} (${error.task}), ${error.check}: ${correctionOf(error)}.`,
    ),
  ].join('\n')
}

function matrix(rows: string[], columns: string[], counts: number[][]): string {
  return table(
    ['', ...columns.map((label) => `${label}:`)],
    counts.map((cells, row) => [rows[row] as string, ...cells.map(showCount)]),
  )
}
