import type { Command } from 'commander'
import { showCount, showTime } from '#shared/text/display.ts'
import { holdingLine, reassignedSummary, revokedSummary, showWork } from '#shared/text/team-summaries.ts'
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
          `Wrote ${written.out}\nGive your fingerprint by another route than the file: ${written.fingerprint}\nTo read out: ${written.spoken}`,
      )
    })

  const reviewer = program
    .command('reviewer')
    .description('enrol, list and revoke the people that you exchange packs with')
    .addHelpText('after', example('reviewer add reviewer-a.identity.json --fingerprint SHA256:…'))

  reviewer
    .command('add')
    .description('enrol someone from their identity file')
    .argument('<file>', 'their identity file')
    .option(
      '--fingerprint <fingerprint>',
      'the fingerprint that they gave you, in either form; the file must match it',
    )
    .option('--name <name>', "what to call them, if not the file's name for them")
    .addHelpText('after', example('reviewer add reviewer-a.identity.json --fingerprint SHA256:…'))
    .action(async (file: string, options: { fingerprint?: string; name?: string }) => {
      await cli.unlock()
      const person = await cli.call('team.enrol', { file, ...options })
      const advice = options.fingerprint
        ? ''
        : `\nBefore you send a pack, have them read out their fingerprint: ${person.spoken}`
      cli.report(person, () => `${person.name} is enrolled, as ${person.fingerprint}${advice}`)
    })

  reviewer
    .command('list')
    .description('list who is enrolled, with what each holds, has returned and has seen')
    .addHelpText('after', example('reviewer list'))
    .action(async () => {
      await cli.unlock()
      const roster = await cli.call('team.roster', {})
      const rows = roster.map((each) => [
        each.revokedAt ? `${each.name} (revoked)` : each.name,
        showWork(each.holds, each.holdsTasks),
        showWork(each.returned, each.returnedTasks),
        showCount(each.unfinished),
        showCount(each.seen),
        each.fingerprint,
      ])
      cli.report(roster, () =>
        rows.length > 0
          ? table(['Name', 'Holds:', 'Returned:', 'Unfinished:', 'Holdouts seen:', 'Fingerprint'], rows)
          : 'Nobody is enrolled. Start with "holdfast reviewer add".',
      )
    })

  reviewer
    .command('show')
    .description("show someone's fingerprint, their jobs and receipts, and each holdout that they have seen")
    .argument('<name>', 'their name or fingerprint')
    .addHelpText('after', example('reviewer show "Reviewer A"'))
    .action(async (name: string) => {
      await cli.unlock()
      const member = await cli.call('team.member', { name })
      const seen = member.holdouts.map(({ suite, task, how, lastAt }) => [suite, task, how, showTime(lastAt)])
      cli.report(member, () =>
        [
          `${member.name}, enrolled ${showTime(member.enrolledAt)}${member.revokedAt ? `, revoked ${showTime(member.revokedAt)}` : ''}`,
          member.fingerprint,
          `To read out: ${member.spoken}`,
          ...member.jobs.map((job) => `${job.suite}: ${holdingLine(job)}`),
          seen.length > 0
            ? table(['Suite', 'Holdout seen', 'How', 'Last'], seen)
            : 'They have seen no holdout.',
        ].join('\n'),
      )
    })

  reviewer
    .command('reassign')
    .description("take back someone's unfinished items; merge their latest pack first")
    .argument('<name>', 'who has them now')
    .option('--to <name>', 'who gets them (default: they return to the queue)')
    .option('--queue <id>', 'only this queue')
    .addHelpText('after', example('reviewer reassign "Reviewer A" --to "Reviewer B"'))
    .action(async (from: string, options: { to?: string; queue?: string }) => {
      await cli.unlock()
      const reassigned = await cli.call('team.reassign', { from, ...options })
      cli.report(reassigned, () => reassignedSummary(reassigned))
    })

  reviewer
    .command('revoke')
    .description('refuse every further pack from a key, whatever its date; this is final')
    .argument('<name>', 'their name or fingerprint')
    .option('--reason <text>', 'kept on the chain')
    .addHelpText('after', example('reviewer revoke "Reviewer A" --reason "Laptop lost"'))
    .action(async (name: string, options: { reason?: string }) => {
      await cli.unlock()
      const revoked = await cli.call('team.revoke', { name, ...options })
      cli.report(revoked, () => revokedSummary(revoked))
    })

  addPackCommands(program, cli)
  addGradeTableCommands(program, cli)
  addAgreementCommands(program, cli)
}
