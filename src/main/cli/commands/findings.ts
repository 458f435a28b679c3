import { type Command, Option } from 'commander'
import type { Input } from '#shared/api/index.ts'
import { FINDING_STATES, type Finding } from '#shared/model/finding.ts'
import { counted, excerpt, UNKNOWN } from '#shared/text/display.ts'
import { STATE_LABELS } from '#shared/text/findings.ts'
import { type Cli, example } from '../cli.ts'
import { table } from '../terminal.ts'

export function addFindingCommands(program: Command, cli: Cli): void {
  const findings = program
    .command('findings')
    .description('what was noticed in traces, such as tampering with tests')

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
      const found = await cli.call('findings.list', filter)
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
