import { createInterface } from 'node:readline/promises'
import { type Command, Option } from 'commander'
import type { PreparationStep } from '#shared/api/coding.ts'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { type Replication, ROLES, type Role } from '#shared/model/acceptance.ts'
import {
  acceptedSummary,
  attestedSummary,
  disagreementsIn,
  draftedSummary,
  minedSummary,
  preparationLine,
  replicationSummary,
} from '#shared/text/acceptance-summaries.ts'
import { counted, excerpt, showCount, showRate } from '#shared/text/display.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { table, warn } from '../terminal.ts'

export function addCodingCommands(program: Command, cli: Cli): void {
  const suites = program.commands.find((command) => command.name() === 'suite') as Command

  suites
    .command('prepare')
    .description("install coding tasks' dependencies, once, with the network")
    .argument('<id>', 'the suite')
    .option('--approve', 'run the listed commands without asking')
    .addHelpText('after', example('suite prepare my-suite'))
    .action(async (suite: string, { approve }: { approve?: boolean }) => {
      await cli.unlock()
      let steps = await cli.callLong('suites.prepare', { suite })
      const due = steps.filter(({ prepared }) => !prepared)
      if (due.length > 0) {
        if (await approves(due, approve))
          steps = await cli.callLong('suites.prepare', { suite, approved: due.map(({ key }) => key) })
        else {
          warn('Nothing was run. Add --approve to run them.')
          process.exitCode = EXIT.refused
        }
      }
      cli.report(
        steps,
        () =>
          steps
            .map(({ prepared, command }) => `${prepared ? 'Prepared' : 'Not prepared'}: ${command}`)
            .join('\n') || 'No task of this suite needs preparing.',
      )
    })

  suites
    .command('replicate')
    .description('grade again under another locale, time zone, path and test order')
    .argument('<id>', 'the suite')
    .option('--task <id...>', 'only these tasks')
    .addHelpText('after', example('suite replicate hidden-requirements'))
    .action(async (suite: string, { task }: { task?: string[] }) => {
      await cli.unlock()
      const replication = await cli.callLong('suites.replicate', { suite, tasks: task })
      if (!replication.ok) process.exitCode = EXIT.refused
      cli.report(replication, () => describeReplication(replication))
    })

  suites
    .command('attest')
    .description("do a role's work on your copy of a suite, and sign the result for its custodian")
    .argument('<id>', 'the suite')
    .addOption(new Option('--role <role>', 'your role').choices(ROLES).makeOptionMandatory())
    .option('--task <id...>', 'only these tasks')
    .option('--repeats <n>', "of the reference solution, in a verifier's check (default: 3)", number)
    .option('--out <file>', 'where to write it (default: ID-ROLE.attestation.json)')
    .addHelpText('after', example('suite attest hidden-requirements --role verifier'))
    .action(
      async (
        suite: string,
        { task, ...options }: { role: Role; task?: string[]; repeats?: number; out?: string },
      ) => {
        await cli.unlock()
        const attested = await cli.callLong('suites.attest', { suite, tasks: task, ...options })
        if (attested.failed.length > 0) process.exitCode = EXIT.refused
        cli.report(attested, () => attestedSummary(attested))
      },
    )

  suites
    .command('accept')
    .description("record an author's, verifier's or grader-replicator's signed result")
    .argument('<id>', 'the suite')
    .argument('<file>', 'from suite attest')
    .option('--signer <fingerprint>', 'refuse it unless this key signed it')
    .addHelpText(
      'after',
      example('suite accept hidden-requirements hidden-requirements-verifier.attestation.json'),
    )
    .action(async (suite: string, path: string, { signer }: { signer?: string }) => {
      await cli.unlock()
      const result = await cli.callLong('suites.accept', { suite, path, signer })
      if (result.failed.length > 0) process.exitCode = EXIT.refused
      cli.report(result, () =>
        [result.replication && describeReplication(result.replication), acceptedSummary(result)]
          .filter(Boolean)
          .join('\n'),
      )
    })
}

export function addFromGitCommand(tasks: Command, cli: Cli): void {
  type Options = Omit<Input<'tasks.fromGit'>, 'repo' | 'commit'> & { id?: string; approve?: boolean }
  withDraftingOptions(tasks.command('from-git'), 3)
    .description('draft a repository task from a commit that fixes something; the repository is only read')
    .argument('<repo>', 'the repository, or a folder inside it')
    .argument('<commit>', 'the fix, with its tests')
    .option('--id <id>', "the task's id (default: fix- and the commit's hash)")
    .option('--prompt <text>', "what the model is told (default: the commit's message)")
    .option('--approve', 'install the dependencies, with the network, without asking')
    .addHelpText('after', example('task from-git ~/code/shop 4f1c9a7 --suite fixes --test "npm test"'))
    .action(async (repo: string, commit: string, { id, approve, ...options }: Options) => {
      await cli.unlock()
      const request = { ...options, repo, commit, task: id }
      let result = await cli.callLong('tasks.fromGit', request)
      if (result.kind === 'needs-approval' && (await approves([result.preparation], approve)))
        result = await cli.callLong('tasks.fromGit', { ...request, approved: [result.preparation.key] })
      if (result.kind === 'needs-approval')
        throw new HoldfastError('blocked', 'No task was made. Add --approve to install its dependencies.')
      const drafted = result
      for (const warning of drafted.warnings) warn(`Warning: ${warning}`)
      cli.report(drafted, () =>
        [
          draftedSummary(drafted),
          ...drafted.turnGreen.map((name) => `  ${name}`),
          `Read its prompt, and mend it with "task edit", then run: holdfast suite check ${drafted.suite}`,
        ].join('\n'),
      )
    })
}

export function addMineCommand(tasks: Command, cli: Cli): void {
  withDraftingOptions(tasks.command('mine'), 2)
    .description("make tasks from a repository's history; the repository is only read")
    .argument('<repo>', 'the repository, or a folder inside it')
    .option('--since <date>', 'only commits from this day on')
    .option('--limit <n>', 'stop at this many tasks', number)
    .option('--approve', "install each commit's dependencies, with the network, without asking")
    .addHelpText(
      'after',
      `\nCtrl-C stops it, and the same command goes on from there.\n${example('task mine ~/code/shop --suite fixes --since 2025-01-01')}`,
    )
    .action(async (repo: string, options: Omit<Input<'tasks.mine'>, 'repo'>) => {
      await cli.unlock()
      let result = await cli.callLong('tasks.mine', { ...options, repo })
      if (
        result.kind === 'needs-approval' &&
        (await approves([result.preparation], false, 'Run it, and similar ones for other commits?'))
      )
        result = await cli.callLong('tasks.mine', { ...options, repo, approve: true })
      if (result.kind === 'needs-approval')
        throw new HoldfastError('blocked', 'Add --approve to install the dependencies.')
      const mined = result
      cli.report(mined, () =>
        [
          ...mined.tasks.map(
            ({ task, turnGreen, stayGreen }) =>
              `${task}  ${counted(turnGreen.length, 'test')} to turn green, ${showCount(stayGreen.length)} to stay green`,
          ),
          ...mined.skipped.map(
            ({ commit, reason }) =>
              `Skipped ${commit.slice(0, 8)}: ${excerpt(reason.split('\nThe log ends')[0] ?? '', 400)}`,
          ),
          minedSummary(mined),
          ...(mined.tasks.length > 0
            ? [`Go through the drafts on the Tasks screen, then run: holdfast suite check ${mined.suite}`]
            : []),
        ].join('\n'),
      )
    })
}

function withDraftingOptions(command: Command, repeats: number): Command {
  return command
    .requiredOption('--suite <id>', 'the suite, which is created if need be')
    .option('--test <command>', "what you type to run the tests (default: the ecosystem's usual one)")
    .option(
      '--report <path>',
      'the JUnit XML or TAP file that the command writes, for a runner that is not known',
    )
    .option('--prepare <command>', "what installs the dependencies, if not the ecosystem's usual command")
    .option('--repeats <n>', `runs of each side, to find flaky tests (default: ${repeats})`, number)
    .option('--seconds <n>', 'the time limit of one run (default: 120)', number)
}

async function approves(
  due: PreparationStep[],
  already: boolean | undefined,
  question = 'Run them?',
): Promise<boolean> {
  warn(`These run with the network:\n${due.map(describeStep).join('\n')}`)
  return already || confirmed(question)
}

function describeStep(step: PreparationStep): string {
  return `  ${step.command}\n    ${preparationLine(step)}`
}

async function confirmed(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '')
  terminal.close()
  return /^y(es)?$/i.test(answer.trim())
}

function describeReplication(replication: Replication): string {
  const rows = replication.tasks.map(({ task, agreed, compared, agreement, ok }) => [
    task,
    `${agreed} of ${compared}`,
    showRate(agreement),
    ok ? 'ok' : 'BELOW THE BAR',
  ])
  return [
    table(['Task', 'Agree:', 'Rate:', ''], rows),
    '',
    ...disagreementsIn(replication).map(([place, message]) => `${place}: ${message}`),
    replicationSummary(replication),
  ].join('\n')
}
