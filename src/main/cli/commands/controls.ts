import { type Command, InvalidArgumentError } from 'commander'
import {
  CONTROL_LABELS,
  type Control,
  type ControlsReport,
  THRESHOLD_NAMES,
  THRESHOLDS,
} from '#shared/model/controls.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { type Cli, EXIT, example, number } from '../cli.ts'
import { addProposalOptions, type ProposalOptions, startProposed, termsOf } from '../proposed-run.ts'
import { addSelectionOptions, type SelectionOptions, selectionOf } from '../selection.ts'
import { table, warn } from '../terminal.ts'

type Settings = Record<string, number | null>

const IDS_LISTED = 8

export function addControlCommands(program: Command, cli: Cli): void {
  addSelectionOptions(program.command('controls').requiredOption('--suite <id>', 'the suite'))
    .description('show what stands between a suite and a brief; exit 1 if a control is unmet')
    .option('--set <name=value...>', 'set thresholds first; the value "default" puts one back', setting)
    .addHelpText(
      'after',
      example('controls --suite tool-failures', 'controls --suite tool-failures --set recommendAt=85'),
    )
    .action(async ({ suite, set, ...options }: SelectionOptions & { suite: string; set?: Settings }) => {
      await cli.unlock()
      if (set) await cli.call('controls.setThresholds', { suite, thresholds: set })
      const report = await cli.callLong('controls.read', {
        suite,
        only: selectionOf(options),
        mostIds: cli.options().json ? undefined : IDS_LISTED,
      })
      for (const warning of report.warnings) warn(`Warning: ${warning}`)
      if (!report.met && !set) process.exitCode = EXIT.refused
      cli.report(report, () => describe(report, suite))
    })

  addSelectionOptions(addProposalOptions(program.command('repeat')))
    .description('make the runs that close results lack; Ctrl-C pauses')
    .option('--missing', "make the runs that supply the leaderboard's missing results instead")
    .addHelpText(
      'after',
      example('repeat --suite tool-failures --estimate', 'repeat --suite tool-failures --missing'),
    )
    .action(async (options: ProposalOptions & SelectionOptions & { missing?: boolean }) => {
      await cli.unlock()
      const planner = options.missing ? 'controls.planMissing' : 'controls.planRepeats'
      await startProposed(
        cli,
        options.suite,
        await cli.callLong(planner, { ...termsOf(options), only: selectionOf(options) }),
      )
    })
}

function setting(text: string, earlier: Settings = {}): Settings {
  const [, name, value] = /^([^=]+)=(.*)$/.exec(text) ?? []
  if (!name || value === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE, such as seeds=5.')
  return { ...earlier, [name]: value === 'default' ? null : number(value) }
}

function describe({ controls, thresholds }: ControlsReport, suite: string): string {
  const unmet = controls.filter(({ met }) => !met).length
  return [
    ...controls.map((control) => describeControl(control, suite)),
    table(
      ['Threshold', 'Value:', ''],
      THRESHOLD_NAMES.map((name) => [name, String(thresholds[name]), THRESHOLDS[name].label]),
    ),
    unmet > 0
      ? `${counted(unmet, 'unmet control keeps', 'unmet controls keep')} a brief at Prototype.`
      : 'Every control is met.',
  ].join('\n\n')
}

function describeControl({ name, met, applies, summary, mend, culprits }: Control, suite: string): string {
  const commands: Partial<Record<Control['name'], string>> = {
    repeats: `holdfast repeat --suite ${suite}`,
    retirement: `holdfast task decide TASK retire --reason TEXT --suite ${suite}`,
  }
  const lists = culprits.map(({ what, ids, unlisted }) => {
    const more = unlisted ? `, and ${showCount(unlisted)} more that --json lists` : ''
    return `${what}: ${ids.join(', ')}${more}`
  })
  return [
    `${CONTROL_LABELS[name]}: ${applies ? (met ? 'met' : 'NOT MET') : 'does not apply'}`,
    summary,
    ...lists,
    ...(mend ? [`To mend: ${mend}${commands[name] ? ` (${commands[name]})` : ''}`] : []),
  ].join('\n  ')
}
