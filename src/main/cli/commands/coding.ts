import { createInterface } from 'node:readline/promises'
import { type Command, Option } from 'commander'
import { type Replication, ROLES, type Role } from '#shared/acceptance.ts'
import {
  acceptedSummary,
  attestedSummary,
  disagreementsIn,
  preparationLine,
  replicationSummary,
} from '#shared/acceptance-summaries.ts'
import type { PreparationStep } from '#shared/api/coding.ts'
import { showRate } from '#shared/display.ts'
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
        warn(`These run with the network:\n${due.map(describeStep).join('\n')}`)
        if (approve || (await confirmed('Run them?')))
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
