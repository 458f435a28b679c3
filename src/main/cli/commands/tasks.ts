import { Argument, type Command, InvalidArgumentError } from 'commander'
import type { Exposure, TaskDetail } from '#shared/api/tasks.ts'
import { acceptanceLabel } from '#shared/model/acceptance.ts'
import { type PreviewedScore, previewShare } from '#shared/model/judge-share.ts'
import { SPLITS, type Split } from '#shared/model/task.ts'
import { attestationLine } from '#shared/text/acceptance-summaries.ts'
import { showCount, showRate, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import { disclosedVersion } from '#shared/text/suite-summaries.ts'
import { allPages, type Cli, example } from '../cli.ts'
import { table, warn } from '../terminal.ts'
import { addFromGitCommand, addMineCommand } from './coding.ts'
import { addEditCommands } from './edit-task.ts'

interface InSuite {
  suite: string
}

export function addTaskCommands(program: Command, cli: Cli): void {
  const tasks = program
    .command('task')
    .description('mine, list, show, edit, copy, decide on and disclose tasks')
    .addHelpText('after', example('task list --suite tool-failures'))
  const command = (name: string, description: string, usage: string): Command =>
    tasks
      .command(name)
      .description(description)
      .requiredOption('--suite <id>', 'the suite')
      .addHelpText('after', example(`task ${usage} --suite tool-failures`))

  addMineCommand(tasks, cli)
  addFromGitCommand(tasks, cli)
  addEditCommands(tasks, cli)

  command('list', "list a suite's tasks", 'list').action(async ({ suite }: InSuite) => {
    await cli.unlock()
    const rows = await allPages((page) => cli.call('tasks.list', { suite, ...page }))
    cli.report(rows, () =>
      table(
        ['Task', 'Version:', 'Split', 'Difficulty', 'Acceptance', 'Traces:', 'Seen by:'],
        rows.map((task) => [
          task.id,
          showCount(task.version),
          task.split,
          task.difficulty ?? UNKNOWN,
          task.accepted === null ? UNKNOWN : acceptanceLabel({ accepted: task.accepted }),
          showCount(task.traces),
          showCount(task.recipients),
        ]),
      ),
    )
  })

  command('show <task>', 'print a task; for a holdout this is an exposure', 'show give-up --judge-share 50')
    .option(
      '--judge-share <percent>',
      'preview the scores and ranks if the judge held this share',
      percentage,
    )
    .action(async (task: string, { suite, judgeShare }: InSuite & { judgeShare?: number }) => {
      await cli.unlock()
      await cli.call('holdouts.reveal', { suite, task })
      const detail = await cli.call('tasks.get', { suite, task })
      const { dial } = detail.judgeShare
      const preview =
        dial.kind === 'on' ? previewShare(dial.models, judgeShare ?? detail.judgeShare.judge) : null
      const yaml = (await import('yaml')).stringify(detail.packet)
      cli.report({ ...detail, preview }, () => describe(detail, yaml, preview, judgeShare))
    })

  command(
    'copy <task> <new-id>',
    'copy a task, such as a read-only reference task',
    'copy give-up give-up-2',
  ).action(async (task: string, as: string, { suite }: InSuite) => {
    await cli.unlock()
    cli.report(
      { task: as, ...(await cli.call('tasks.copy', { suite, task, as })) },
      () => `Copied ${task} to ${as}.`,
    )
  })

  command('split <task>', "change a task's split", 'split give-up public')
    .addArgument(new Argument('<split>', 'the new split').choices(SPLITS))
    .action(async (task: string, split: Split, { suite }: InSuite) => {
      await cli.unlock()
      const { version, warnings } = await cli.call('tasks.setSplit', { suite, task, split })
      for (const warning of warnings) warn(`Warning: ${warning}`)
      cli.report(
        { task, split, version },
        () => `Version ${version} of ${task} is ${split === 'public' ? 'public' : 'a holdout'}.`,
      )
    })

  command(
    'disclose <task>',
    'write a sealed task with its proof, for `verify`',
    'disclose give-up --to "The buyer" --out give-up.json',
  )
    .requiredOption('--to <recipient>', 'who will get it; this is recorded as an exposure')
    .requiredOption('--out <file>', 'where to write it')
    .option(
      '--seal-version <version>',
      'the suite version whose seal to prove it against (default: the latest)',
    )
    .action(
      async (
        task: string,
        { sealVersion, ...options }: InSuite & { to: string; out: string; sealVersion?: string },
      ) => {
        await cli.unlock()
        const disclosed = await cli.callLong('tasks.disclose', { task, version: sealVersion, ...options })
        cli.report(
          disclosed,
          () =>
            `Wrote ${disclosed.out}. It holds the task in the clear. ${disclosedVersion(disclosed, disclosed.edited)}`,
        )
      },
    )

  program
    .command('exposures')
    .description('list who has seen each holdout')
    .requiredOption('--suite <id>', 'the suite')
    .option('--task <id>', 'only this task')
    .addHelpText('after', example('exposures --suite tool-failures'))
    .action(async (options: InSuite & { task?: string }) => {
      await cli.unlock()
      const exposures = await cli.call('holdouts.exposures', options)
      cli.report(exposures, () =>
        exposures.length > 0 ? exposureTable(exposures) : 'No holdout has been exposed.',
      )
    })
}

function percentage(text: string): number {
  const value = Number(text.replace(/%$/, '') || Number.NaN)
  if (!(value >= 0 && value <= 100)) throw new InvalidArgumentError('It must be from 0 to 100.')
  return value
}

function exposureTable(exposures: Exposure[]): string {
  return table(
    ['Task', 'Recipient', 'How', 'Times:', 'Last'],
    exposures.map(({ task, recipient, reason, count, lastAt }) => [
      task,
      recipient,
      reason,
      showCount(count),
      showTime(lastAt),
    ]),
  )
}

function describe(
  { packetId, rows, judgeShare, sealedIn, acceptance }: TaskDetail,
  yaml: string,
  preview: PreviewedScore[] | null,
  share: number | undefined,
): string {
  const { dial } = judgeShare
  return [
    `${packetId}, ${sealedIn.length > 0 ? `sealed in suite version ${sealedIn.join(', ')}` : 'not sealed'}`,
    yaml.trim(),
    acceptance &&
      [
        `${acceptanceLabel(acceptance)}. ${acceptance.reason ?? ''}`.trim(),
        ...acceptance.attestations.map((each) => `${attestationLine(each).join(': ')} (${each.fingerprint})`),
      ].join('\n'),
    rows.length > 0 &&
      table(
        ['Check', 'Points:', 'Decided by', 'Asks'],
        rows.map((row) => [row.check, showScore(row.weight), row.decidedBy, row.description ?? '']),
      ),
    `A judge decides ${showRate(judgeShare.judge)} of the weight, and a reviewer ${showRate(judgeShare.reviewer)}. ${dial.kind === 'off' ? dial.reason : ''}`.trim(),
    preview &&
      table(
        ['Rank:', 'Model', `Preview at ${showRate(share ?? judgeShare.judge)}:`],
        preview.map(({ rank, model, score }) => [String(rank), model, showScore(score)]),
      ),
  ]
    .filter(Boolean)
    .join('\n\n')
}
