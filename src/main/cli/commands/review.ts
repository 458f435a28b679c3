import { Argument, type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import {
  CHOICE_LABELS,
  CHOICES,
  type Choice,
  type DeskTrace,
  QUEUE_ORDERS,
  SUBMISSION_LABELS,
} from '#shared/model/queue.ts'
import { counted, UNKNOWN } from '#shared/text/display.ts'
import { queueLabels, showProgress } from '#shared/text/review.ts'
import { allPages, type Cli, example, number } from '../cli.ts'
import { describeBlind, describeGuidance, describeTrace } from '../describe-trace.ts'
import {
  type GradeOptions,
  gradeFieldsOf,
  gradeSaved,
  withFilterOptions,
  withGradeOptions,
} from '../review-options.ts'
import { table } from '../terminal.ts'
import { addNoteCommands } from './notes.ts'

type CreateOptions = Pick<
  Input<'queues.create'>,
  'suite' | 'name' | 'order' | 'limit' | 'blind' | 'withEvidence'
> &
  TraceFilter & { reviewers: number; compare?: boolean }

const ITEM = 'i-5c1e9a7b3d2f4068'

export function addReviewCommands(program: Command, cli: Cli): void {
  const queue = program
    .command('queue')
    .description('build review queues, and work through them blind')
    .addHelpText('after', example('queue create --suite support-bot --limit 50', 'queue next "Review 1"'))
  addQueueCommands(queue, cli)
  addItemCommands(queue, cli)
  addNoteCommands(program, cli)
}

function addQueueCommands(group: Command, cli: Cli): void {
  withFilterOptions(group.command('create').requiredOption('--suite <id>', 'the suite'))
    .description('build a queue from the traces that match a filter')
    .option('--name <name>', 'it shows at the desk, so leave the model out')
    .addOption(new Option('--order <order>', 'the order').choices(QUEUE_ORDERS).default('random'))
    .option('--limit <count>', 'keep only so many; in random order, a random sample', number)
    .option('--reviewers <count>', 'how many reviewers each trace needs', number, 1)
    .option('--compare', "pair two models' traces of each task, for a choice of A, B or equal")
    .option('--no-blind', 'show the model, its score and other grades from the start')
    .option('--with-evidence', 'leave out traces that hold only a result')
    .addHelpText('after', example('queue create --suite support-bot --limit 50 --reviewers 2'))
    .action(async (options: CreateOptions) => {
      const { suite, name, order, limit, blind, withEvidence, reviewers, compare, ...filter } = options
      await cli.unlock()
      const kind = compare ? 'compare' : 'grade'
      const queue = await cli.callLong('queues.create', {
        suite,
        name,
        kind,
        order,
        limit,
        blind,
        withEvidence,
        perTrace: reviewers,
        filter,
      })
      const size = counted(queue.items, compare ? 'pair' : 'trace')
      cli.report(
        queue,
        () =>
          `Built "${queue.name}" with ${size}. Open it under Review, or run: holdfast queue next ${queue.id}`,
      )
    })

  group
    .command('list')
    .description('list the queues and their progress')
    .option('--suite <id>', "only this suite's")
    .addHelpText('after', example('queue list'))
    .action(async (options: { suite?: string }) => {
      await cli.unlock()
      const queues = await cli.call('queues.list', options)
      const rows = queues.map((each) => [
        each.id,
        each.name,
        each.suite,
        queueLabels(each).join(', '),
        showProgress(each),
      ])
      cli.report(queues, () =>
        rows.length > 0
          ? table(['Queue', 'Name', 'Suite', 'Kind', 'Progress'], rows)
          : 'No queue yet. Build one with: holdfast queue create',
      )
    })

  group
    .command('items')
    .description('list your share of a queue, in your order')
    .argument('<queue>', "the queue's id or name")
    .addHelpText('after', example('queue items "Review 1"'))
    .action(async (queue: string) => {
      await cli.unlock()
      const { items } = await cli.call('queues.open', { queue })
      const lines = items.map(({ id, task, verdict, skipped, flagged }) => {
        const state = verdict ? SUBMISSION_LABELS[verdict] : skipped ? 'Skipped' : UNKNOWN
        return `${id}  ${state.padEnd(20)}  ${task}${flagged ? ' (flagged)' : ''}`
      })
      cli.report(items, () => lines.join('\n') || 'Every item has been given to other reviewers.')
    })

  group
    .command('next')
    .description('show the item that you stopped at, or the next one')
    .argument('<queue>', "the queue's id or name")
    .addHelpText('after', example('queue next "Review 1"'))
    .action(async (queue: string) => {
      await cli.unlock()
      const { items, resumeAt } = await cli.call('queues.open', { queue })
      const item = items.find((each) => each.id === resumeAt)
      if (!item) return cli.report(null, () => 'Nothing is left for you in this queue.')
      await cli.call('queues.mark', { item: item.id, here: true })
      const { trace, other, text } = await readItem(cli, item.id)
      const next = other
        ? `Choose with: holdfast queue prefer ${item.id} a|b|equal`
        : `Grade it with: holdfast queue grade ${item.id} --outcome OUTCOME`
      cli.report({ item: item.id, trace, other }, () => `${text}\n\n${next}`)
    })

  group
    .command('remove')
    .description('remove a queue; its grades, notes and choices stay')
    .argument('<queue>', "the queue's id or name")
    .addHelpText('after', example('queue remove "Review 1"'))
    .action(async (queue: string) => {
      await cli.unlock()
      await cli.call('queues.remove', { queue })
      cli.report({ queue }, () => 'Removed.')
    })
}

function addItemCommands(group: Command, cli: Cli): void {
  const onItem = (name: string, description: string, rest = ''): Command =>
    group
      .command(name)
      .description(description)
      .argument('<item>', "the item's id, from `queue next` or `queue items`")
      .addHelpText('after', example(`queue ${name} ${ITEM} ${rest}`.trim()))
      .hook('preAction', () => cli.unlock())

  onItem('show', 'show one item', '--unblind')
    .option('--unblind', 'with its model and score, once you have submitted')
    .action(async (item: string, { unblind }: { unblind?: boolean }) => {
      const { trace, other, text } = await readItem(cli, item, unblind)
      cli.report({ ...trace, other }, () => text)
    })

  withGradeOptions(
    onItem('grade', 'grade an item', '--outcome partial --reason incomplete --met reviewer-3'),
  ).action(async (item: string, options: GradeOptions) => {
    const fields = await gradeFieldsOf(options, () => readRevealed(cli, item))
    const grade = await cli.call('queues.grade', { item, ...fields })
    cli.report({ item, ...grade }, () => gradeSaved(grade))
  })

  onItem('prefer', 'choose between the two sides of a pair', 'a')
    .addArgument(new Argument('<choice>', 'the better side').choices(CHOICES))
    .action(async (item: string, choice: Choice) => {
      await cli.call('queues.prefer', { item, choice })
      cli.report({ item, choice }, () => `Saved: ${CHOICE_LABELS[choice]}.`)
    })

  onItem('skip', 'put an item off until the others are done').action(async (item: string) => {
    await cli.call('queues.mark', { item, skipped: true })
    cli.report({ item, skipped: true }, () => 'Skipped.')
  })

  onItem('flag', 'flag an item to come back to')
    .option('--clear', 'take the flag off')
    .action(async (item: string, { clear = false }: { clear?: boolean }) => {
      await cli.call('queues.mark', { item, flagged: !clear })
      cli.report({ item, flagged: !clear }, () => (clear ? 'Unflagged.' : 'Flagged.'))
    })

  onItem('undo', 'take back your last grade or choice on an item').action(async (item: string) => {
    await cli.call('queues.undo', { item })
    cli.report({ item }, () => 'Taken back.')
  })
}

async function readRevealed(cli: Cli, item: string, unblind = false): Promise<DeskTrace> {
  const trace = await cli.call('queues.trace', { item, unblind })
  if (!trace.masked) return trace
  await cli.call('holdouts.reveal', { suite: trace.suite })
  return cli.call('queues.trace', { item, unblind })
}

async function readItem(
  cli: Cli,
  item: string,
  unblind = false,
): Promise<{ trace: object; other: object | null; text: string }> {
  const { pair } = await readRevealed(cli, item, unblind)
  const a = await readSide(cli, pair?.a ?? item, unblind)
  const b = pair && (await readSide(cli, pair.b, unblind))
  return { trace: a.value, other: b?.value ?? null, text: b ? `══ A\n${a.text}\n\n══ B\n${b.text}` : a.text }
}

async function readSide(cli: Cli, item: string, unblind: boolean): Promise<{ value: object; text: string }> {
  const trace = await readRevealed(cli, item, unblind)
  const { blind, traceId } = trace
  const steps = await allPages((page) =>
    blind ? cli.call('queues.steps', { item, ...page }) : cli.call('traces.steps', { traceId, ...page }),
  )
  const patch = await (blind ? cli.call('queues.patch', { item }) : cli.call('traces.patch', { traceId }))
  const body = blind ? describeBlind(trace, steps, patch) : describeTrace(trace, steps, patch, [])
  return { value: { ...trace, steps, patch }, text: [body, ...describeGuidance(trace)].join('\n\n') }
}
