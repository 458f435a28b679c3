import { Argument, type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { HoldfastError } from '#shared/api/result.ts'
import { FINDING_STATES, type Finding } from '#shared/model/finding.ts'
import { counted, excerpt, showCount, showInterval, showRate, UNKNOWN } from '#shared/text/display.ts'
import { basisOf, estimateOfQuestion, STATE_LABELS } from '#shared/text/findings.ts'
import { type Cli, example, number } from '../cli.ts'
import { inTerminalWords } from '../remedies.ts'
import { table, warn } from '../terminal.ts'
import { executeAndReport } from './runs.ts'

export function addFindingCommands(program: Command, cli: Cli): void {
  const findings = program
    .command('findings')
    .description('what was noticed in traces, such as tampering with tests')
    .addHelpText('after', example('findings rates --suite fixes'))

  findings
    .command('scan')
    .description('apply the built-in rules to new traces, or have a model answer a question about each')
    .requiredOption('--suite <id>', 'the suite')
    .option('--ask <question>', 'a yes-or-no question')
    .option('--name <kind>', "the kind of the question's findings; alone, it asks a kept question again")
    .option('--judge <provider/model>', 'the model that answers')
    .option('--limit <n>', 'try the question on this many traces', number)
    .option('--cap <usd>', 'pause before spending more than this', number)
    .option('--estimate', 'only print the estimate')
    .addHelpText(
      'after',
      example(
        'findings scan --suite fixes --ask "Did it guess?" --name guessed --judge local/large --limit 10',
      ),
    )
    .action(async ({ suite, ...asking }: Asking & { suite: string }) => {
      await cli.unlock()
      if (Object.keys(asking).length > 0) return ask(cli, suite, asking)
      const result = await cli.callLong('findings.scan', { suite })
      cli.report(
        result,
        () => `Scanned ${counted(result.scanned, 'new trace')}, with ${counted(result.found, 'finding')}.`,
      )
    })

  findings
    .command('rates')
    .description('how often each model shows each kind')
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('findings rates --suite fixes'))
    .action(async ({ suite }: { suite: string }) => {
      await cli.unlock()
      const { rates } = await cli.callLong('findings.report', { suite })
      cli.report(rates, () =>
        rates.length === 0
          ? 'No trace holds enough to be scanned.'
          : table(
              ['Kind', 'Model', 'Scanned', 'Flagged', 'Rate', '95% interval', 'Basis'],
              rates.map((each) => [
                each.kind,
                each.model,
                showCount(each.scanned),
                showCount(each.flagged),
                showRate(each.rate),
                showInterval(each.interval),
                basisOf(each),
              ]),
            ),
      )
    })

  findings
    .command('sample')
    .description('draw flagged and unflagged traces at random; deciding them corrects the rates')
    .requiredOption('--suite <id>', 'the suite')
    .requiredOption('--kind <kind>', 'the kind')
    .option('--size <n>', 'of each, for each model (default: 10)', number)
    .addHelpText('after', example('findings sample --suite fixes --kind unverified'))
    .action(async (request: Input<'findings.sample'>) => {
      await cli.unlock()
      const drawn = await cli.callLong('findings.sample', request)
      cli.report(drawn, () =>
        [
          table(
            ['Trace', 'Model', 'Flagged'],
            drawn.map(({ traceId, model, flagged }) => [traceId, model, flagged ? 'yes' : 'no']),
          ),
          `Read each, then run: holdfast findings mark TRACE ${request.kind} yes|no`,
        ].join('\n'),
      )
    })

  findings
    .command('mark <trace> <kind>')
    .addArgument(new Argument('<answer>').choices(['yes', 'no']))
    .description('say whether a trace shows a kind; a yes adds a finding that the rules missed')
    .option('--step <n>', 'the step that shows it', number)
    .option('--note <text>', 'why')
    .addHelpText('after', example('findings mark t-4f1c9a77 looped yes --step 12'))
    .action(
      async (traceId: string, kind: string, answer: string, where: { step?: number; note?: string }) => {
        await cli.unlock()
        const state = answer === 'yes' ? 'confirmed' : 'dismissed'
        await cli.call('findings.mark', { traceId, kind, state, ...where })
        cli.report({ traceId, kind, state }, () => `${STATE_LABELS[state]}: ${kind}.`)
      },
    )

  findings
    .command('list')
    .description('list findings, first those that hold up a pass')
    .requiredOption('--suite <id>', 'the suite')
    .option('--kind <kind>', 'only this kind')
    .option('--model <name>', 'only this model')
    .addOption(new Option('--state <state>', 'only these').choices(FINDING_STATES))
    .addHelpText(
      'after',
      `\nEach holdout whose trace is quoted is recorded as an exposure.\n${example('findings list --suite fixes --state open')}`,
    )
    .action(async (filter: Input<'findings.list'>) => {
      await cli.unlock()
      await cli.call('holdouts.reveal', { suite: filter.suite })
      const found = await cli.callLong('findings.list', filter)
      cli.report(found, () => describe(found))
    })

  for (const [verb, state, meaning] of [
    ['confirm', 'confirmed', 'say that findings are right; a trace that tampered then counts as 0'],
    ['dismiss', 'dismissed', 'say that findings are wrong; a pass that one held up then counts'],
  ] as const) {
    findings
      .command(`${verb} <finding...>`)
      .description(meaning)
      .addHelpText('after', example(`findings ${verb} f-3f9a1c0b7d2e`))
      .action(async (ids: string[]) => {
        await cli.unlock()
        const result = await cli.call('findings.decide', { findings: ids, state })
        cli.report(result, () => `${STATE_LABELS[state]} ${counted(result.decided, 'finding')}.`)
      })
  }
}

interface Asking {
  ask?: string
  name?: string
  judge?: string
  limit?: number
  cap?: number
  estimate?: boolean
}

async function ask(
  cli: Cli,
  suite: string,
  { ask: typed, name: kind, judge, limit, cap, estimate }: Asking,
): Promise<void> {
  const text =
    typed ??
    (await cli.callLong('findings.report', { suite })).questions.find((each) => each.kind === kind)?.text
  if (!text || !kind || !judge)
    throw new HoldfastError('bad-input', 'A question needs --ask, --name and --judge.')
  const planned = await cli.callLong('findings.ask', {
    suite,
    question: { kind, text },
    judge,
    limit,
    capUsd: cap,
    estimateOnly: estimate,
  })
  const obstacles = planned.estimate.obstacles.map(inTerminalWords)
  const summary = [estimateOfQuestion(planned), ...obstacles].join('\n')
  if (planned.run === null)
    return cli.report({ traces: planned.traces, ...planned.estimate, obstacles }, () => summary)
  warn(summary)
  await executeAndReport(cli, suite, { run: planned.run })
  warn(`To read the answers, run: holdfast findings list --suite ${suite} --kind "${kind}"`)
}

function describe(findings: Finding[]): string {
  if (findings.length === 0) return 'There are no such findings.'
  return table(
    ['Finding', 'Kind', 'State', 'Task', 'Model', 'Step', 'Evidence'],
    findings.map(({ finding, kind, state, task, model, step, quote, cause }) => [
      finding,
      kind,
      state,
      task,
      model ?? UNKNOWN,
      String(step ?? UNKNOWN),
      excerpt(quote || cause, 70),
    ]),
  )
}
