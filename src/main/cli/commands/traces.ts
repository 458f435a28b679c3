import { Argument, type Command, Option } from 'commander'
import type { TraceFilter } from '#shared/api/traces.ts'
import type { RecordedCall } from '#shared/calls.ts'
import { showCost, showCount, showDuration, showScore, showTime, UNKNOWN } from '#shared/display.ts'
import { OUTCOME_LABELS, OUTCOMES, type Outcome } from '#shared/grade.ts'
import { SPLITS } from '#shared/task.ts'
import {
  RESULT_LABELS,
  resultOf,
  STATUSES,
  type Step,
  TRACE_RESULTS,
  type TraceDetail,
  type TraceSummary,
} from '#shared/trace.ts'
import { allPages, type Cli, example } from '../cli.ts'
import { table } from '../terminal.ts'

export function addTraceCommands(program: Command, cli: Cli): void {
  program
    .command('traces')
    .description("list a suite's traces")
    .requiredOption('--suite <id>', 'the suite')
    .option('--model <name>', 'only this model')
    .option('--task <id>', 'only this task')
    .addOption(new Option('--split <split>', 'only this split').choices(SPLITS))
    .addOption(new Option('--status <status>', 'only this status').choices(STATUSES))
    .addOption(new Option('--result <result>', 'only this result').choices(TRACE_RESULTS))
    .addHelpText('after', example('traces --suite support-bot --result not-passed'))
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
      const [patch, tests] = [
        await cli.call('traces.patch', { traceId }),
        await cli.call('traces.tests', { traceId }),
      ]
      const calls = await cli.call('traces.calls', { traceId })
      cli.report({ ...trace, steps, patch, tests, calls }, () => describe(trace, steps, patch, calls))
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
      const { score, scoreRange, passed } = await cli.call('traces.get', { traceId })
      cli.report(
        { traceId, score, scoreRange, passed },
        () => `Saved. Score: ${scoreRange?.map(showScore).join(' to ') ?? showScore(score)}.`,
      )
    })

  program
    .command('grade')
    .description("record the owner's grade of a trace")
    .argument('<trace>', "the trace's id")
    .addOption(new Option('--outcome <outcome>', 'the outcome').choices(OUTCOMES).makeOptionMandatory())
    .option('--note <text>', 'a note; without it, an earlier note is kept')
    .option('--for-buyer', 'print the note in briefs; otherwise it stays internal')
    .option('--no-for-buyer', 'make an earlier note internal')
    .addHelpText(
      'after',
      example('grade t-3f9a1c0b7d2e4f6a8b1c --outcome partial --note "Fixes one of two cases." --for-buyer'),
    )
    .action(async (traceId: string, options: { outcome: Outcome; note?: string; forBuyer?: boolean }) => {
      await cli.unlock()
      const grade = await cli.call('grades.save', { traceId, ...options })
      const audience =
        grade.note === null ? '' : grade.forBuyer ? ', with a note for the buyer' : ', with an internal note'
      cli.report({ traceId, ...grade }, () => `Saved: ${OUTCOME_LABELS[grade.outcome]}${audience}.`)
    })
}

function listing(traces: TraceSummary[]): string {
  // Padded by hand: the table library takes minutes over a hundred thousand rows.
  const rows = [
    ['Trace', 'Status', 'Result', 'Score', 'Split', 'Model', 'Task'],
    ...traces.map((each) => [
      each.traceId,
      each.status,
      RESULT_LABELS[resultOf(each)],
      showScore(each.score).padStart(5),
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

function describe(trace: TraceDetail, steps: Step[], patch: string | null, calls: RecordedCall[]): string {
  const retried = calls.flatMap((call) => call.exchanges).filter((each) => each.retryDelayMs !== null)
  const range = trace.scoreRange && `pending, ${trace.scoreRange.map(showScore).join(' to ')}`
  const ledger = table(
    ['Check', 'Earned:', 'Of:', 'Decided by', 'Evidence'],
    trace.ledger.map((row) => [
      row.check,
      row.earned === null ? 'pending' : showScore(row.earned),
      showScore(row.weight),
      row.decidedBy,
      [row.description, row.evidence].filter(Boolean).join('\n'),
    ]),
  )
  const sections = [
    [
      `${trace.task} (${trace.split}), by ${trace.model ?? 'an unknown model'}`,
      `${RESULT_LABELS[resultOf(trace)]}. Score: ${range ?? showScore(trace.score)}. Status: ${trace.status}${trace.statusDetail ? ` (${trace.statusDetail})` : ''}.`,
      `Tokens: ${showCount(trace.inputTokens)} in, ${showCount(trace.outputTokens)} out. Cost: ${showCost(trace.costUsd)}. Time: ${showDuration(trace.latencyMs)}.`,
    ].join('\n'),
    ...steps.map(describeStep),
    retried.length > 0 &&
      [
        '── retries',
        ...retried.map((each) => `${each.fault}; waited ${showDuration(each.retryDelayMs)}`),
      ].join('\n'),
    patch && `── patch\n${patch.trim()}`,
    trace.ledger.length > 0 && `── ledger\n${ledger}`,
    ...trace.grades.map(
      (grade) =>
        `── ${grade.current ? 'grade' : 'earlier grade'}: ${OUTCOME_LABELS[grade.outcome]}, by ${grade.reviewer}, ${showTime(grade.createdAt)}` +
        (grade.note === null ? '' : `\n${grade.forBuyer ? 'For the buyer' : 'Internal'}: ${grade.note}`),
    ),
  ]
  return sections.filter(Boolean).join('\n\n')
}

function describeStep(step: Step, index: number): string {
  const calls = (step.toolCalls ?? []).map(
    ({ name, input }) => `→ ${name}: ${typeof input === 'string' ? input : JSON.stringify(input)}`,
  )
  const heading = `── ${index + 1}. ${step.role}${step.failure ? ` (${step.failure})` : ''}`
  return [heading, step.text.trim(), ...calls, ...(step.images ?? []).map(() => '[image]')]
    .filter(Boolean)
    .join('\n')
}
