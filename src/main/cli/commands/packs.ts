import { type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import type { PackRefusal, ReceivedPack } from '#shared/api/teams.ts'
import { CHECKING_ROLES } from '#shared/model/acceptance.ts'
import { counted, showCount, showTime } from '#shared/text/display.ts'
import {
  madeSummary,
  PACK_EVENT_LABELS,
  purgedSummary,
  receivedSummary,
  returnedSummary,
  sentTasksSummary,
} from '#shared/text/team-summaries.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { table, warn } from '../terminal.ts'

const OUT = 'a new file, or a folder (default: the current folder)'

export function addPackCommands(program: Command, cli: Cli): void {
  const pack = program
    .command('pack')
    .description('carry traces or tasks to someone, and their work back')
    .addHelpText(
      'after',
      example(
        'pack make --queue March --to "Reviewer A"',
        'pack open for-reviewer-a.pack --signer SHA256:…',
        'pack return --out grades.pack',
        'pack merge grades.pack',
      ),
    )

  pack
    .command('make')
    .description("sign and encrypt a reviewer's share of a queue; a blind queue makes a blind pack")
    .requiredOption('--queue <id>', "the queue's id or name")
    .requiredOption('--to <name>', "an enrolled reviewer's name or fingerprint")
    .option('--limit <count>', 'the most items that they may hold of this queue', number)
    .option('--out <path>', OUT)
    .addHelpText('after', example('pack make --queue March --to "Reviewer A" --limit 50'))
    .action(async (options: Input<'packs.make'>) => {
      await cli.unlock()
      const made = await cli.callLong('packs.make', options)
      cli.report(made, () => madeSummary(made))
    })

  pack
    .command('task')
    .description(
      'sign and encrypt whole tasks, with their solutions, for their verifier or grader-replicator',
    )
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--to <name>', "an enrolled person's name or fingerprint")
    .addOption(new Option('--role <role>', 'their role').choices(CHECKING_ROLES).makeOptionMandatory())
    .option('--task <id...>', 'only these tasks')
    .option('--out <path>', OUT)
    .addHelpText('after', example('pack task --suite fixes --to "Reviewer A" --role verifier'))
    .action(async ({ task, ...options }: Input<'packs.sendTasks'> & { task?: string[] }) => {
      await cli.unlock()
      const sent = await cli.callLong('packs.sendTasks', { ...options, tasks: task })
      cli.report(sent, () => sentTasksSummary(sent))
    })

  pack
    .command('open')
    .description('open a pack of traces or tasks that was sent to you')
    .argument('<file>', 'the pack')
    .option('--signer <fingerprint>', 'the fingerprint that its sender gave you; needed the first time')
    .addHelpText('after', example('pack open for-reviewer-a.pack --signer SHA256:…'))
    .action(async (file: string, options: { signer?: string }) => {
      await cli.unlock()
      const received = await cli.callLong('packs.receive', { file, ...options })
      cli.report(received, () => receivedSummary(received) + nextStep(received))
    })

  pack
    .command('return')
    .description(
      'sign and encrypt all your grades and notes so far, or try the tasks that you were sent and sign the result',
    )
    .option('--suite <id>', 'the suite, if packs have brought more than one')
    .option('--out <path>', OUT)
    .addHelpText('after', example('pack return --out grades.pack'))
    .action(async (options: Input<'packs.return'>) => {
      await cli.unlock()
      const returned = await cli.callLong('packs.return', options)
      if (returned.failed.length > 0) process.exitCode = EXIT.refused
      cli.report(returned, () => returnedSummary(returned))
    })

  pack
    .command('merge')
    .description('merge returned grades, results and receipts, in any order and as often as you like')
    .argument('<file...>', 'the packs')
    .addHelpText('after', example('pack merge inbox/*.pack'))
    .action(async (files: string[]) => {
      await cli.unlock()
      const merged: ReceivedPack[] = []
      const refused: { file: string; reason: string; message: string }[] = []
      for (const file of files) {
        try {
          merged.push(await cli.callLong('packs.receive', { file }))
        } catch (error) {
          if (!(error instanceof HoldfastError) || error.code === 'cancelled') throw error
          warn(`Refused: ${error.message}`)
          const reason = (error.details as PackRefusal | undefined)?.reason ?? error.code
          refused.push({ file, reason, message: error.message })
          process.exitCode = error.code === 'blocked' ? (process.exitCode ?? EXIT.refused) : EXIT.badInput
        }
      }
      if (merged.some((each) => each.kind === 'attestation' && each.failed.length > 0))
        process.exitCode ??= EXIT.refused
      cli.report({ merged, refused }, () => merged.map(receivedSummary).join('\n') || 'Nothing was merged.')
    })

  pack
    .command('purge')
    .description('delete a finished job from this vault for good, and sign a receipt for its custodian')
    .requiredOption('--suite <id>', 'a suite that came in a pack')
    .option('--discard', 'even if some of your work was never returned')
    .option('--out <path>', OUT)
    .addHelpText('after', example('pack purge --suite fixes-1a2b3c4d'))
    .action(async (options: Input<'packs.purge'>) => {
      await cli.unlock()
      const purged = await cli.callLong('packs.purge', options)
      cli.report(purged, () => purgedSummary(purged))
    })

  pack
    .command('list')
    .description('list the work that packs brought, and the latest packs in and out')
    .addHelpText('after', example('pack list'))
    .action(async () => {
      await cli.unlock()
      const packs = await cli.call('packs.list', {})
      const work = packs.received.map(
        (each) =>
          `${each.suite}, from ${each.from}: ${each.role ? `${counted(each.tasks, 'task')}, as ${each.role}` : `${each.graded} of ${each.traces} graded`}`,
      )
      const log = packs.log.map((each) => [
        showTime(each.at),
        `${PACK_EVENT_LABELS[each.event]} ${each.person}`,
        each.suite,
        showCount(each.traces),
      ])
      cli.report(packs, () =>
        log.length > 0
          ? [...work, table(['When', 'Pack', 'Suite', 'Items:'], log)].join('\n')
          : 'No packs yet.',
      )
    })
}

function nextStep(pack: ReceivedPack): string {
  if (pack.kind === 'assignment' && pack.queue)
    return `\nGrade them under Review or with "holdfast queue next ${pack.queue}", then run "holdfast pack return".`
  if (pack.kind !== 'tasks') return ''
  const prepare = pack.needsPreparing ? `"holdfast suite prepare ${pack.suite}", then ` : ''
  return `\nRun ${prepare}"holdfast pack return --suite ${pack.suite}", which tries them in the sandbox.`
}
