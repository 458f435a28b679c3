import { type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { counted } from '#shared/display.ts'
import { importSummary } from '#shared/import-summary.ts'
import { SPLITS } from '#shared/task.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { warn } from '../terminal.ts'

type Options = Pick<Input<'imports.run'>, 'suite' | 'split' | 'model' | 'dateOrder'> & {
  scoreScale?: '1' | '100'
}

export function addImportCommand(program: Command, cli: Cli): void {
  program
    .command('import')
    .description('import files or folders of traces; the format is detected')
    .argument('<path...>', 'Inspect logs, SWE-agent and SWE-bench files, or results tables')
    .requiredOption('--suite <id>', 'the suite to import into; it is created if need be')
    .addOption(
      new Option('--split <split>', 'for tasks whose file states none (default: holdout)').choices(SPLITS),
    )
    .option('--model <name>', 'the model, where a file names none')
    .addOption(
      new Option('--score-scale <top>', "whether a file's scores run to 1 or to 100").choices(['1', '100']),
    )
    .addOption(new Option('--date-order <order>', 'how a table writes 03/04/2026').choices(['dmy', 'mdy']))
    .addHelpText(
      'after',
      example('import logs/ --suite support-bot', 'import results.csv --suite support-bot --split public'),
    )
    .action(async (paths: string[], { scoreScale, ...options }: Options) => {
      await cli.unlock()
      const scale = scoreScale && (Number(scoreScale) as 1 | 100)
      const report = await cli.callLong('imports.run', { ...options, paths, scoreScale: scale })
      for (const { file, message } of report.warnings) warn(`Warning: ${file}: ${message}`)
      for (const { file, where, reason } of report.rejected) warn(`Rejected: ${file}, ${where}: ${reason}`)
      if (report.skipped.length > 0)
        warn(`Skipped ${counted(report.skipped.length, 'file')} of other kinds, such as ${report.skipped[0]}`)
      if (report.rejected.length > 0) process.exitCode = EXIT.badInput
      if (report.cancelled) process.exitCode = EXIT.interrupted
      cli.report(report, () => importSummary(report))
    })
}
