import { type Command, Option } from 'commander'
import { type Exported, TASK_FORMATS, TRACE_FORMATS } from '#shared/api/exports.ts'
import type { Input } from '#shared/api/index.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { exportSummary } from '#shared/text/export-summary.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { withFilterOptions } from '../review-options.ts'
import { warn } from '../terminal.ts'

export function addExportCommands(program: Command, cli: Cli): void {
  const exports = program
    .command('export')
    .description('write traces, the leaderboard or tasks to files that are not encrypted')
    .addHelpText('after', example('export traces --suite support-bot --out traces.csv'))
  const report = (exported: Exported, noun: Parameters<typeof exportSummary>[1]): void => {
    for (const { task, reason } of exported.leftOut) warn(`Left out: ${task}: ${reason}`)
    for (const { task, secret, fix } of exported.withheld)
      warn(`Withheld: a passage is from the ${secret} of the holdout ${task}. ${fix}`)
    if (exported.withheld.length > 0) process.exitCode = EXIT.refused
    cli.report(exported, () => exportSummary(exported, noun))
  }

  withHoldoutOptions(withFilterOptions(exports.command('traces')))
    .description('write traces, with their grades and notes, for an import to restore')
    .option('--with-attachments', 'also the images on notes, which the holdout gate cannot read')
    .addOption(
      new Option('--format <format>', 'default: by the ending of --out, else csv').choices(TRACE_FORMATS),
    )
    .addHelpText(
      'after',
      example(
        'export traces --suite support-bot --out traces.csv',
        'export traces --suite support-bot --format atif --out trajectories --include-holdouts --to "Our archive"',
      ),
    )
    .action(
      async ({
        suite,
        out,
        format,
        includeHoldouts,
        withAttachments,
        to,
        ...filter
      }: Input<'exports.traces'> & TraceFilter) => {
        await cli.unlock()
        const chosen = format ?? (/\.(jsonl|ndjson)$/i.test(out) ? 'jsonl' : 'csv')
        report(
          await cli.callLong('exports.traces', {
            suite,
            out,
            format: chosen,
            includeHoldouts,
            withAttachments,
            to,
            filter,
          }),
          'trace',
        )
      },
    )

  exports
    .command('leaderboard')
    .description('write the leaderboard as CSV')
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--out <file>', 'a new file')
    .addHelpText('after', example('export leaderboard --suite support-bot --out leaderboard.csv'))
    .action(async (options: Input<'exports.leaderboard'>) => {
      await cli.unlock()
      report(await cli.callLong('exports.leaderboard', options), 'model')
    })

  withHoldoutOptions(exports.command('suite'))
    .description("write a suite's tasks as its folder, Harbor tasks, an Inspect dataset or bare workspaces")
    .addOption(new Option('--format <format>', 'the layout').choices(TASK_FORMATS).default('folder'))
    .addHelpText(
      'after',
      example(
        'export suite --suite support-bot --out support-bot',
        'export suite --suite support-bot --format harbor --out tasks --include-holdouts --to "Our cluster"',
      ),
    )
    .action(async (options: Input<'exports.tasks'>) => {
      await cli.unlock()
      report(await cli.callLong('exports.tasks', options), 'task')
    })
}

function withHoldoutOptions(command: Command): Command {
  return command
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--out <path>', 'a new file or folder')
    .option('--include-holdouts', 'also holdouts, each of which is recorded as exposed; needs --to')
    .option('--to <name>', 'who gets the holdouts')
}
