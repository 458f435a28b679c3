import { join } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { settingsFolder } from '#core/lib/files/paths.ts'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { Estimate, RunSummary } from '#shared/api/runs.ts'
import { isAttemptCount, MOST_ATTEMPTS, seedsUpTo } from '#shared/model/attempts.ts'
import { SPLITS, type Split } from '#shared/model/task.ts'
import { divergenceOf, estimateSummary, replaySummary, runSummary } from '#shared/text/run-summaries.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { inTerminalWords, wordedEstimate } from '../remedies.ts'
import { warn } from '../terminal.ts'

interface RunOptions {
  suite: string
  model?: string[]
  agent?: string[]
  missing?: boolean
  judge?: string
  task?: string[]
  split?: Split
  seeds?: number[]
  attempts?: number
  concurrency?: number
  retries?: number
  cap?: number | false
  estimate?: boolean
  resume?: boolean
  rerunErrors?: boolean
}

const PLAN_OPTIONS = [
  'model',
  'agent',
  'missing',
  'judge',
  'task',
  'split',
  'seeds',
  'attempts',
  'retries',
] as const

export function addRunCommands(program: Command, cli: Cli): void {
  program
    .command('run')
    .description("run models on a suite's tasks; Ctrl-C pauses")
    .requiredOption('--suite <id>', 'the suite')
    .option('--model <provider/model...>', 'the models to run')
    .option('--agent <name...>', 'agents to run with their approved models; NAME+PROVIDER/MODEL picks one')
    .option('--missing', 'only the tasks, models and seeds that have no usable trace')
    .option(
      '--judge <provider/model>',
      "decides judge checks; without --model, it decides stored traces' pending rows",
    )
    .option('--task <id...>', 'only these tasks')
    .addOption(new Option('--split <split>', 'only this split').choices(SPLITS))
    .addOption(
      new Option('--attempts <n>', 'at each task, with the seeds 1 to N')
        .argParser(attemptCount)
        .conflicts('seeds'),
    )
    .option(
      '--seeds <list>',
      "one attempt for each, such as 1,2,3 (default: one, with the task's seed if it pins one)",
      (list) => list.split(',').map(number),
    )
    .option('--concurrency <n>', 'calls at once (default: one for each model, from 4 to 16)', number)
    .option('--retries <n>', 'for each call (default: 8)', number)
    .option('--cap <usd>', 'pause before spending more than this, over resumes and reruns too', number)
    .option('--no-cap', 'lift the cap on a resume or a rerun')
    .addOption(new Option('--estimate', 'only print the estimate').conflicts(['resume', 'rerunErrors']))
    .addOption(
      new Option('--resume', "finish the suite's last unfinished run, as it was planned").conflicts(
        'rerunErrors',
      ),
    )
    .option('--rerun-errors', "run again only the errored traces of the suite's last run that has any")
    .addHelpText(
      'after',
      example(
        'run --suite tool-failures --model local/small local/large --judge local/large --seeds 1,2,3',
        'run --suite maintenance --agent claude-code --seeds 1,2,3 --missing',
        'run --suite tool-failures --resume',
      ),
    )
    .action(async (options: RunOptions) => {
      cli.core.preloadRun()
      await cli.unlock()
      if (options.estimate) {
        const estimate = await cli.call('runs.estimate', planOf(options))
        return cli.report(wordedEstimate(estimate), () => describeEstimate(estimate))
      }
      const run = await runToExecute(cli, options)
      await executeAndReport(cli, options.suite, {
        run,
        capUsd: options.cap === false ? null : options.cap,
        concurrency: options.concurrency,
      })
    })

  program
    .command('runs')
    .description("list a suite's runs, or pause or cancel one")
    .requiredOption('--suite <id>', 'the suite')
    .addOption(
      new Option('--pause <run>', 'let its calls in flight finish, then stop')
        .argParser(number)
        .conflicts('cancel'),
    )
    .option('--cancel <run>', 'stop it for good; its traces stay', number)
    .addHelpText('after', example('runs --suite tool-failures'))
    .action(async ({ suite, pause, cancel }: { suite: string; pause?: number; cancel?: number }) => {
      await cli.unlock()
      const run = pause ?? cancel
      if (run !== undefined) await stopRun(cli, suite, run, pause === undefined ? 'cancel' : 'pause')
      const runs = await cli.call('runs.list', { suite })
      cli.report(runs, () => runs.map(runSummary).join('\n') || 'This suite has no runs.')
    })

  program
    .command('replay')
    .description('feed recorded responses back, and run their tools, tests and checks again, with no network')
    .requiredOption('--suite <id>', 'the suite')
    .option('--task <id>', 'only this task')
    .option('--trace <id>', 'only this trace')
    .addHelpText(
      'after',
      example('replay --suite coding-agent-maintenance-suite --task refactor-api-error-handling'),
    )
    .action(async ({ trace, ...options }: { suite: string; task?: string; trace?: string }) => {
      if (cli.options().vault || process.env.HOLDFAST_VAULT) await cli.unlock()
      else {
        const { vault } = await cli.call('vault.openDemo', { vault: join(settingsFolder(), 'demo') })
        warn(`No vault is named, so this is the demo's, in ${vault}.`)
      }
      const results = await cli.callLong('runs.replay', { ...options, traceId: trace })
      const diverged = results.filter((each) => each.identical === false)
      if (diverged.length > 0) process.exitCode = EXIT.refused
      cli.report(results, () =>
        [...diverged.map((each) => `${each.traceId}: ${divergenceOf(each)}`), replaySummary(results)].join(
          '\n',
        ),
      )
    })
}

export async function executeAndReport(cli: Cli, suite: string, input: Input<'runs.execute'>): Promise<void> {
  const summary = await cli.callLong('runs.execute', input)
  for (const reason of summary.reasons) warn(reason)
  if (summary.state === 'paused') warn(`To go on: holdfast run --suite ${suite} --resume`)
  if (summary.state === 'finished' && summary.errors > 0)
    warn(`To try the errors again: holdfast run --suite ${suite} --rerun-errors`)
  if (summary.state !== 'finished') process.exitCode = EXIT.refused
  cli.report(summary, () => runSummary(summary))
}

async function runToExecute(cli: Cli, options: RunOptions): Promise<number> {
  const { suite, resume, rerunErrors } = options
  if (!resume && !rerunErrors) {
    const { run, estimate } = await cli.call('runs.create', planOf(options))
    warn(describeEstimate(estimate))
    return run
  }
  const runs = await cli.call('runs.list', { suite })
  const found = resume ? lastUnfinished(runs) : runs.find(owesErrors)
  if (!found)
    throw new HoldfastError(
      'bad-input',
      `The suite ${suite} has no ${resume ? 'unfinished run' : 'errored traces left to rerun'}.`,
    )
  const ignored = PLAN_OPTIONS.filter((name) => options[name] !== undefined).map((name) => `--${name}`)
  if (ignored.length > 0)
    warn(
      `Run ${found.run} keeps its own plan (${found.models.join(', ') || found.judge}). Ignored: ${ignored.join(', ')}.`,
    )
  return resume ? found.run : (await cli.call('runs.rerunErrors', { run: found.run })).run
}

/** One that is running elsewhere is the last resort, for the sake of the message that refuses it. */
function lastUnfinished(runs: RunSummary[]): RunSummary | undefined {
  return (
    runs.find(({ state }) => state === 'paused' || state === 'interrupted') ??
    runs.find(({ state }) => state === 'running')
  )
}

function owesErrors({ errors, rerunBy, rerunOf, state, done, total }: RunSummary): boolean {
  return rerunBy === null && (errors > 0 || (rerunOf !== null && state === 'cancelled' && done < total))
}

async function stopRun(cli: Cli, suite: string, run: number, how: 'pause' | 'cancel'): Promise<void> {
  // Runs are numbered across suites, and a slip must not cancel another suite's.
  const found = (await cli.call('runs.list', { suite })).find((each) => each.run === run)
  if (!found) throw new HoldfastError('not-found', `The suite ${suite} has no run ${run}.`)
  await cli.call('runs.stop', { run, how })
  if (found.state === 'running')
    warn(`Run ${run} stops ${how === 'pause' ? 'once its calls in flight finish' : 'in a moment'}.`)
}

function attemptCount(text: string): number {
  const count = number(text)
  if (!isAttemptCount(count))
    throw new InvalidArgumentError(`It must be a whole number from 1 to ${MOST_ATTEMPTS}.`)
  return count
}

function planOf({
  suite,
  model = [],
  agent,
  missing,
  judge,
  task,
  split,
  seeds,
  attempts,
  concurrency,
  retries,
  cap,
}: RunOptions): Input<'runs.create'> {
  return {
    suite,
    models: model,
    agents: agent,
    missing,
    judge,
    tasks: task,
    split,
    seeds: attempts === undefined ? seeds : seedsUpTo(attempts),
    concurrency,
    maxRetries: retries,
    capUsd: cap === false ? undefined : cap,
  }
}

function describeEstimate(estimate: Estimate): string {
  return [estimateSummary(estimate), ...estimate.warnings, ...estimate.obstacles.map(inTerminalWords)].join(
    '\n',
  )
}
