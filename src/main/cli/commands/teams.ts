import type { Command } from 'commander'
import { showCount } from '#shared/display.ts'
import { type Cli, example } from '../cli.ts'
import { table } from '../terminal.ts'
import { addAgreementCommands } from './agreement.ts'
import { addGradeTableCommands } from './grade-tables.ts'
import { addPackCommands } from './packs.ts'

export function addTeamCommands(program: Command, cli: Cli): void {
  program
    .command('identity')
    .description('write your identity file, with which a custodian enrols you; it holds no secret')
    .option('--out <path>', 'a file or folder (default: the current folder)')
    .addHelpText('after', example('identity --out me.identity.json'))
    .action(async (options: { out?: string }) => {
      await cli.unlock()
      const written = await cli.call('team.writeIdentity', options)
      cli.report(
        written,
        () =>
          `Wrote ${written.out}\nGive your fingerprint by another route than the file: ${written.fingerprint}`,
      )
    })

  const reviewer = program
    .command('reviewer')
    .description('enrol and list the people that you exchange packs with')

  reviewer
    .command('add')
    .description('enrol someone from their identity file')
    .argument('<file>', 'their identity file')
    .option('--fingerprint <fingerprint>', 'the fingerprint that they gave you; the file must match it')
    .option('--name <name>', "what to call them, if not the file's name for them")
    .addHelpText('after', example('reviewer add reviewer-a.identity.json --fingerprint SHA256:…'))
    .action(async (file: string, options: { fingerprint?: string; name?: string }) => {
      await cli.unlock()
      const person = await cli.call('team.enrol', { file, ...options })
      const advice = options.fingerprint
        ? ''
        : '\nHave them read that fingerprint to you before you send a pack.'
      cli.report(person, () => `${person.name} is enrolled, as ${person.fingerprint}${advice}`)
    })

  reviewer
    .command('list')
    .description('list who is enrolled, with the traces that each was sent and has returned')
    .addHelpText('after', example('reviewer list'))
    .action(async () => {
      await cli.unlock()
      const roster = await cli.call('team.roster', {})
      const rows = roster.map((each) => [
        each.name,
        showCount(each.holds),
        showCount(each.returned),
        each.fingerprint,
      ])
      cli.report(roster, () =>
        rows.length > 0
          ? table(['Name', 'Sent:', 'Returned:', 'Fingerprint'], rows)
          : 'Nobody is enrolled. Start with "holdfast reviewer add".',
      )
    })

  addPackCommands(program, cli)
  addGradeTableCommands(program, cli)
  addAgreementCommands(program, cli)
}
