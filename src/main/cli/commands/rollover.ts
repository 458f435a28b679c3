import type { Command } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { RolloverPlan } from '#shared/api/rollover.ts'
import type { RunSummary } from '#shared/api/runs.ts'
import { rolloverSteps } from '#shared/text/rollover-summary.ts'
import { runSummary } from '#shared/text/run-summaries.ts'
import { type Cli, EXIT, example } from '../cli.ts'
import { addProposalOptions, type ProposalOptions, startProposed, termsOf } from '../proposed-run.ts'
import { inTerminalWords, wordedProposal } from '../remedies.ts'
import { table, warn } from '../terminal.ts'

interface Options extends ProposalOptions {
  add?: string
  toVersion?: string
  retire?: string[]
  retireProposed?: boolean
  publish?: boolean
  model?: string[]
  out?: string
  apply?: boolean
  run: boolean
  runMissing?: boolean
  keepResults?: boolean
}

export function addRolloverCommands(program: Command, cli: Cli): void {
  const command = program
    .command('rollover')
    .description('move a suite to its next month; without --apply, only show what that would do')
  addProposalOptions(command)
    .option('--add <dir>', "a suite folder with the new month's tasks")
    .option(
      '--to-version <version>',
      "the new version (default: the folder's or the suite's if new, else the next)",
    )
    .option('--retire <task...>', 'tasks to retire; TASK=REPLACEMENT names the one that takes over')
    .option('--retire-proposed', 'also retire every task that the preview proposes')
    .option('--publish', "make the retiring holdouts and their traces public, which can't be undone")
    .option('--model <name...>', "the models that are run (default: the suite's)")
    .option('--out <path>', 'where the new seal is written (default: here)')
    .option('--apply', 'make the changes, all or none, and run every task afresh')
    .option('--keep-results', "run only what has no result; the rest keeps last month's")
    .option('--no-run', 'stop after sealing, so that the seal can be sent first')
    .option('--run-missing', 'only run what the last rollover still lacks, as after --no-run')
    .addHelpText(
      'after',
      example(
        'rollover --suite support-bot --add january',
        'rollover --suite support-bot --add january --retire refund=late-refund --publish --apply',
      ),
    )
    .action(async (options: Options) => {
      refuseMixed(options)
      await cli.unlock()
      const { suite, model: models, out, keepResults } = options
      const terms = { ...termsOf(options), models, keepResults }
      if (options.runMissing)
        return startProposed(cli, suite, await cli.callLong('rollover.planMissing', terms))
      const choices = await choicesOf(cli, options)
      if (!options.apply) {
        const plan = await cli.callLong('rollover.preview', choices)
        return cli.report({ ...plan, missing: plan.missing && wordedProposal(plan.missing) }, () =>
          previewText(plan),
        )
      }
      const done = await cli.callLong('rollover.apply', { ...choices, out })
      const sealed = `Rolled over to version ${done.version}. Send the buyer its seal, ${done.seal.out}`
      const isDue = done.missing !== null
      const run = isDue && options.run ? await runMissing(cli, terms, sealed) : null
      cli.report({ ...done, missing: done.missing && wordedProposal(done.missing), run }, () =>
        [
          ...stepsText(done),
          sealed,
          ...(run ? [runSummary(run)] : []),
          ...(isDue && !run
            ? [
                `To start the run: holdfast rollover --suite ${suite} --run-missing${keepResults ? ' --keep-results' : ''}`,
              ]
            : []),
        ].join('\n'),
      )
    })
}

function refuseMixed({
  runMissing,
  apply,
  estimate,
  add,
  toVersion,
  retire,
  retireProposed,
  publish,
}: Options): void {
  if (runMissing && (apply || add || toVersion || retire || retireProposed || publish))
    throw new HoldfastError('bad-input', '--run-missing changes no task. Roll over with --apply first.')
  if (apply && estimate)
    throw new HoldfastError('bad-input', 'Leave out --apply to see the estimate: the preview holds it.')
  if (publish && !retire && !retireProposed)
    throw new HoldfastError('bad-input', '--publish is for the tasks named by --retire or --retire-proposed.')
}

async function choicesOf(cli: Cli, options: Options): Promise<Input<'rollover.preview'>> {
  const { suite, add: folder, toVersion: version, model: models, publish, keepResults } = options
  const base = { suite, folder, version, models, keepResults }
  const named = (options.retire ?? []).map((typed) => {
    const [task = '', ...rest] = typed.split('=')
    return { task, replacement: rest.length > 0 ? rest.join('=') : undefined, publish }
  })
  const proposed = (options.retireProposed ? (await cli.callLong('rollover.preview', base)).candidates : [])
    .filter(({ task, retired }) => !retired && named.every((each) => each.task !== task))
    .map(({ task }) => ({ task, publish }))
  return { ...base, retire: [...named, ...proposed] }
}

/** The rollover stands whatever becomes of the run. */
async function runMissing(
  cli: Cli,
  terms: Input<'rollover.planMissing'>,
  sealed: string,
): Promise<RunSummary | null> {
  warn(sealed)
  try {
    const { run } = await cli.callLong('rollover.planMissing', terms)
    const summary = await cli.callLong('runs.execute', { run: run as number })
    for (const reason of summary.reasons) warn(reason)
    if (summary.state === 'paused') warn(`To go on: holdfast run --suite ${terms.suite} --resume`)
    if (summary.state !== 'finished') process.exitCode = EXIT.refused
    return summary
  } catch (error) {
    if (!(error instanceof HoldfastError)) throw error
    warn(error.message)
    process.exitCode = EXIT.refused
    return null
  }
}

function previewText(plan: RolloverPlan): string {
  const rows = plan.candidates.map(({ task, split, causes }) => [task, split, causes.join('; ')])
  return [
    ...(rows.length > 0 ? [table(['Could retire', 'Split', 'Why'], rows), ''] : []),
    'With --apply, this would:',
    ...stepsText(plan),
    ...(plan.missing?.estimate.obstacles.map(inTerminalWords) ?? []),
    'Nothing was changed.',
  ].join('\n')
}

function stepsText(plan: RolloverPlan): string[] {
  return [...rolloverSteps(plan).map((step) => `- ${step}`), ...plan.warnings]
}
