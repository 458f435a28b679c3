import { type Command, InvalidArgumentError, Option } from 'commander'
import { type ImportPreview, type ImportReport, TARGET_CHECKS } from '#shared/api/imports.ts'
import type { Input } from '#shared/api/index.ts'
import { readScale, type ScoreScale } from '#shared/model/score-scale.ts'
import { SPLITS } from '#shared/model/task.ts'
import { RESULT_LABELS } from '#shared/model/trace.ts'
import { counted, showCount, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { importSummary, previewSummary, withdrawalSummary } from '#shared/text/import-summary.ts'
import { readRenaming } from '#shared/text/renaming.ts'
import { addedSummary } from '#shared/text/suite-summaries.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { inTerminalWords, wordedFindings } from '../remedies.ts'
import { table, warn } from '../terminal.ts'

type Options = Omit<Input<'imports.run'>, 'columns' | 'mergeModels'> & {
  replace?: boolean
  add?: boolean
  column?: Input<'imports.run'>['columns']
  mergeModel?: Record<string, string>
  preview?: boolean
}

export function addImportCommand(program: Command, cli: Cli): void {
  withTableOptions(program.command('import'))
    .description('import files, folders or archives of traces; the format is detected')
    .argument('<path...>', "other harnesses' logs, or results tables")
    .option('--preview', 'say what would be imported, and store nothing')
    .option('--model <name>', 'the model, where a file names none')
    .option('--merge-model <spelling=name>', 'give a model another spelling; may be repeated', pair)
    .option('--full-names', 'rank each model with its agent or prompt')
    .option(
      '--scorer <name>',
      'the one that decides, where a file has several; SCORER.KEY for one value of a score',
    )
    .option('--score-scale <scale>', "what a file's scores run to, such as 1, 10, 100 or 1-5", scale)
    .addOption(new Option('--replace', 'rows that differ from an earlier import correct it').conflicts('add'))
    .option('--add', "rows like an earlier import's are further attempts")
    .addOption(new Option('--date-order <order>', 'how a table writes 03/04/2026').choices(['dmy', 'mdy']))
    .addHelpText(
      'after',
      example(
        'import logs/ --suite support-bot --preview',
        'import results.xlsx --suite support-bot --column "Case=task"',
      ),
    )
    .action(async (paths: string[], { replace, add, column, mergeModel, preview, ...options }: Options) => {
      await cli.unlock()
      const input = {
        ...options,
        paths,
        changedRows: replace ? ('replace' as const) : add ? ('add' as const) : undefined,
        columns: column,
        mergeModels: mergeModel,
      }
      const report = wordedFindings(await cli.callLong(preview ? 'imports.preview' : 'imports.run', input))
      warnOf(report)
      if ('cancelled' in report && report.cancelled) process.exitCode = EXIT.interrupted
      cli.report(report, () => ('first' in report ? describePreview(report) : importSummary(report)))
    })

  withTableOptions(program.command('import-tasks'))
    .description("add or update tasks from a table, or from Inspect's or promptfoo's dataset")
    .argument('<file>', 'CSV, a workbook, JSON, JSON Lines or YAML')
    .addOption(
      new Option(
        '--check <rule>',
        'how an answer is held against its target (default: as a number if the target is one, else equals)',
      ).choices(TARGET_CHECKS),
    )
    .option('--prompt <template>', "for promptfoo's tests, where their file has none")
    .option('--repo <clone>', "for SWE-bench's rows: the repository that they are about")
    .option('--approve', "for SWE-bench's rows: install the dependencies, with the network")
    .addHelpText(
      'after',
      example(
        'import-tasks questions.csv --suite support-bot',
        'import-tasks promptfooconfig.yaml --suite support-bot',
      ),
    )
    .action(
      async (path: string, { column, ...options }: Input<'imports.tasks'> & Pick<Options, 'column'>) => {
        await cli.unlock()
        const added = await cli.callLong('imports.tasks', { ...options, path, columns: column })
        const warnings = added.warnings.map(inTerminalWords)
        for (const warning of warnings) warn(`Warning: ${warning}`)
        for (const { task, assertion, reason } of added.notCarried)
          warn(`Not carried over, in ${task}: ${assertion}. ${reason}`)
        cli.report({ ...added, warnings }, () => addedSummary(added))
      },
    )

  program
    .command('imports')
    .description("list a suite's imports")
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('imports --suite support-bot'))
    .action(async (options: { suite: string }) => {
      await cli.unlock()
      const past = await cli.call('imports.list', options)
      const rows = past.map((each) => [
        String(each.import),
        showTime(each.createdAt),
        showCount(each.imported),
        showCount(each.files),
        each.formats.join(', '),
        each.withdrawnAt ? 'withdrawn' : 'counts',
        each.file,
      ])
      cli.report(past, () =>
        past.length > 0
          ? table(['Import:', 'When', 'Traces:', 'Files:', 'Format', 'State', 'From'], rows)
          : 'Nothing has been imported.',
      )
    })

  program
    .command('withdraw')
    .description('take a whole import out of every list and figure; the chain records it')
    .argument('<import>', 'its number, from "holdfast imports"', number)
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--reason <text>', 'why')
    .option('--even-if-graded', 'also where reviewers have worked on its traces')
    .addHelpText('after', example('withdraw 3 --suite support-bot --reason "Wrong suite"'))
    .action(async (which: number, options: Input<'imports.withdraw'>) => {
      await cli.unlock()
      const withdrawn = await cli.callLong('imports.withdraw', { ...options, import: which })
      cli.report(withdrawn, () => withdrawalSummary(withdrawn))
    })
}

function withTableOptions(command: Command): Command {
  return command
    .requiredOption('--suite <id>', 'the suite to import into; it is created if need be')
    .addOption(
      new Option('--split <split>', 'for tasks whose file states none (default: holdout)').choices(SPLITS),
    )
    .option('--column <header=column>', "read a table's column as another; may be repeated", pair)
    .option('--sheet <name>', 'of a workbook in which several could be meant')
}

function pair(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const renaming = readRenaming(text)
  if (!renaming) throw new InvalidArgumentError('Write it as OLD=NEW.')
  return { ...earlier, [renaming[0]]: renaming[1] }
}

function scale(text: string): ScoreScale {
  const read = readScale(text)
  if (read === null) throw new InvalidArgumentError('Write it as MAX or MIN-MAX, such as 10 or 1-5.')
  return read
}

function warnOf({
  warnings,
  rejected,
  skipped,
}: Pick<ImportReport, 'warnings' | 'rejected' | 'skipped'>): void {
  for (const { file, message } of warnings) warn(`Warning: ${file}: ${message}`)
  for (const { file, where, reason } of rejected) warn(`Rejected: ${file}, ${where}: ${reason}`)
  if (skipped.length > 0)
    warn(`Skipped ${counted(skipped.length, 'file')} of other kinds, such as ${skipped[0]}`)
  if (rejected.length > 0) process.exitCode = EXIT.badInput
}

function describePreview(preview: ImportPreview): string {
  const { first, models, guessedColumns } = preview
  const unknownColumns = preview.unknownColumns.filter((header) => !Object.hasOwn(guessedColumns, header))
  const guesses = Object.entries(guessedColumns).filter(([, column]) => column !== 'results')
  const rows = first.map(({ task, model, result, score, steps }) => [
    task,
    model ?? UNKNOWN,
    RESULT_LABELS[result],
    showScore(score),
    showCount(steps),
  ])
  return [
    previewSummary(preview),
    rows.length > 0 && table(['Task', 'Model', 'Result', 'Score:', 'Steps:'], rows),
    ...models.map(
      ({ model, like }) =>
        like && `${model} looks like ${like}. To rank them as one: --merge-model "${model}=${like}"`,
    ),
    guesses.length > 0 &&
      `Read by a guess: ${guesses.map((guess) => guess.join(' as ')).join(', ')}. --column HEADER=metadata stops one.`,
    unknownColumns.length > 0 &&
      `Not known columns: ${unknownColumns.join(', ')}. They are kept as metadata, unless --column maps them.`,
    'Nothing was stored.',
  ]
    .filter(Boolean)
    .join('\n\n')
}
