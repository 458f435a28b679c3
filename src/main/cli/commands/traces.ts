import { Argument, type Command } from 'commander'
import type { TraceFilter } from '#shared/api/traces.ts'
import type { TraceSummary } from '#shared/model/trace.ts'
import { explainCount, resultLabel } from '#shared/text/counting.ts'
import { sentences, showScore, UNKNOWN } from '#shared/text/display.ts'
import { allPages, type Cli, example } from '../cli.ts'
import { describeTrace } from '../describe-trace.ts'
import {
  type GradeOptions,
  gradeFieldsOf,
  gradeSaved,
  withFilterOptions,
  withGradeOptions,
} from '../review-options.ts'

export function addTraceCommands(program: Command, cli: Cli): void {
  withFilterOptions(program.command('traces'))
    .description("list a suite's traces")
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText(
      'after',
      example(
        'traces --suite support-bot --result not-passed',
        'traces --suite support-bot --model local/small --result not-passed --passed-by local/large',
      ),
    )
    .action(async ({ suite, ...filter }: { suite: string } & TraceFilter) => {
      await cli.unlock()
      const traces = await allPages((page) => cli.call('traces.list', { suite, filter, ...page }))
      cli.report(traces, () => (traces.length > 0 ? listing(traces) : 'No traces match.'))
    })

  program
    .command('show')
    .description('show one trace: its transcript, patch, ledger and grades')
    .argument('<trace>', "the trace's id")
    .addHelpText('after', example('show t-3f9a1c0b7d2e4f6a8b1c'))
    .action(async (traceId: string) => {
      await cli.unlock()
      await cli.call('holdouts.reveal', { suite: (await cli.call('traces.get', { traceId })).suite })
      const trace = await cli.call('traces.get', { traceId })
      const steps = await allPages((page) => cli.call('traces.steps', { traceId, ...page }))
      const patch = await cli.call('traces.patch', { traceId })
      const tests = await cli.call('traces.tests', { traceId })
      const calls = await cli.call('traces.calls', { traceId })
      cli.report({ ...trace, steps, patch, tests, calls }, () => describeTrace(trace, steps, patch, calls))
    })

  program
    .command('decide')
    .description('decide a ledger row that awaits a reviewer, or that a judge left undecided')
    .argument('<trace>', "the trace's id")
    .argument('<check>', "the row's check")
    .addArgument(new Argument('<decision>', 'the decision').choices(['met', 'not-met']))
    .option('--reason <text>', 'why; it stays internal')
    .addHelpText('after', example('decide t-3f9a1c0b7d2e4f6a8b1c reviewer-3 met'))
    .action(async (traceId: string, check: string, decision: string, options: { reason?: string }) => {
      await cli.unlock()
      await cli.call('traces.decide', { traceId, check, met: decision === 'met', ...options })
      await reportScore(cli, traceId)
    })

  program
    .command('override')
    .description('replace what a rule, a judge or an import decided; the ledger shows both')
    .argument('<trace>', "the trace's id")
    .argument('<check>', "the row's check")
    .addArgument(
      new Argument('<decision>', 'the decision, or restore the original').choices([
        'met',
        'not-met',
        'restore',
      ]),
    )
    .option('--reason <text>', 'why; needed unless you restore, and it stays internal')
    .addHelpText(
      'after',
      example('override t-3f9a1c0b7d2e4f6a8b1c regex-2 met --reason "The pattern misses a valid form."'),
    )
    .action(async (traceId: string, check: string, decision: string, options: { reason?: string }) => {
      await cli.unlock()
      const met = decision === 'restore' ? null : decision === 'met'
      await cli.call('traces.override', { traceId, check, met, ...options })
      await reportScore(cli, traceId)
    })

  withGradeOptions(program.command('grade'))
    .description("record the owner's grade of a trace")
    .argument('<trace>', "the trace's id")
    .addHelpText(
      'after',
      example('grade t-3f9a1c0b7d2e4f6a8b1c --outcome partial --note "Fixes one of two cases." --for-buyer'),
    )
    .action(async (traceId: string, options: GradeOptions) => {
      await cli.unlock()
      const fields = await gradeFieldsOf(options, async () => {
        await cli.call('holdouts.reveal', { suite: (await cli.call('traces.get', { traceId })).suite })
        return cli.call('traces.get', { traceId })
      })
      const grade = await cli.call('grades.save', { traceId, ...fields })
      const effect = explainCount(await cli.call('traces.get', { traceId }))
      cli.report({ traceId, ...grade }, () => sentences(gradeSaved(grade), effect))
    })
}

async function reportScore(cli: Cli, traceId: string): Promise<void> {
  const { score, scoreRange, passed } = await cli.call('traces.get', { traceId })
  cli.report(
    { traceId, score, scoreRange, passed },
    () => `Saved. Score: ${scoreRange?.map(showScore).join(' to ') ?? showScore(score)}.`,
  )
}

function listing(traces: TraceSummary[]): string {
  // Padded by hand: the table library takes minutes over a hundred thousand rows.
  const rows = [
    ['Trace', 'Status', 'Result', 'Score', 'Split', 'Model', 'Task'],
    ...traces.map((each) => [
      each.traceId,
      each.status,
      resultLabel(each),
      showScore(each.counted.score).padStart(5),
      each.split,
      each.model ?? UNKNOWN,
      each.task,
    ]),
  ]
  const widths = rows.reduce(
    (most, row) => row.map((cell, column) => Math.max(cell.length, most[column] ?? 0)),
    [] as number[],
  )
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}
