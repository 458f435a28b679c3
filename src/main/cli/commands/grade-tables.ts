import type { Command } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { gradesExportSummary, gradesImportSummary } from '#shared/text/team-summaries.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { wordedFindings } from '../remedies.ts'
import { warn } from '../terminal.ts'

export function addGradeTableCommands(program: Command, cli: Cli): void {
  const grades = program
    .command('grades')
    .description('import and export grades as CSV')
    .addHelpText('after', example('grades export --suite support-bot --out grades.csv'))

  grades
    .command('import')
    .description('import grades, marked unsigned')
    .argument('<file>', 'a table with the columns traceId, reviewer, outcome and, if you like, note')
    .requiredOption('--suite <id>', 'the suite that holds the traces')
    .option('--sheet <name>', 'of a workbook in which several hold grades')
    .addHelpText('after', example('grades import grades.csv --suite support-bot'))
    .action(async (file: string, options: { suite: string; sheet?: string }) => {
      await cli.unlock()
      const report = wordedFindings(await cli.callLong('grades.import', { ...options, file }))
      for (const { file, message } of report.warnings) warn(`Warning: ${file}: ${message}`)
      for (const { file, where, reason } of report.rejected) warn(`Rejected: ${file}, ${where}: ${reason}`)
      if (report.rejected.length > 0) process.exitCode = EXIT.badInput
      if (report.cancelled) process.exitCode = EXIT.interrupted
      cli.report(report, () => gradesImportSummary(report))
    })

  grades
    .command('export')
    .description("write a suite's current grades, with their notes, to a CSV file that is not encrypted")
    .requiredOption('--suite <id>', 'the suite')
    .option('--out <path>', 'a new file, or a folder (default: the current folder)')
    .option('--to <name>', 'include the notes on holdouts, and record each as exposed to this recipient')
    .addHelpText('after', example('grades export --suite support-bot --out grades.csv'))
    .action(async (options: Input<'grades.export'>) => {
      await cli.unlock()
      const written = await cli.callLong('grades.export', options)
      cli.report(written, () => gradesExportSummary(written))
    })
}
