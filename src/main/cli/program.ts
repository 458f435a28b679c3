import { Command } from 'commander'
import { VERSION } from '#core/lib/version.ts'
import type { Bundle } from '../bundle.ts'
import { type Cli, createCli, example } from './cli.ts'
import { addAgentCommands } from './commands/agents.ts'
import { addAuditCommands } from './commands/audit.ts'
import { addBriefCommands } from './commands/briefs.ts'
import { addCodingCommands } from './commands/coding.ts'
import { addControlCommands } from './commands/controls.ts'
import { addDemoCommand } from './commands/demo.ts'
import { addDoctorCommand } from './commands/doctor.ts'
import { addExportCommands } from './commands/exports.ts'
import { addFindingCommands } from './commands/findings.ts'
import { addImportCommand } from './commands/import.ts'
import { addOpenCommand } from './commands/open.ts'
import { addProviderCommands } from './commands/providers.ts'
import { addResultCommands } from './commands/results.ts'
import { addReviewCommands } from './commands/review.ts'
import { addRolloverCommands } from './commands/rollover.ts'
import { addRunCommands } from './commands/runs.ts'
import { addSearchCommands } from './commands/search.ts'
import { addSuiteCommands } from './commands/suites.ts'
import { addTaskCommands } from './commands/tasks.ts'
import { addTeamCommands } from './commands/teams.ts'
import { addTraceCommands } from './commands/traces.ts'
import { addUpkeepCommands } from './commands/upkeep.ts'
import { addVaultCommands } from './commands/vault.ts'

/** In the order of the main job, under the headings of `--help`. */
const GROUPS = {
  'This machine:': [addOpenCommand, addDemoCommand, addDoctorCommand],
  'The vault:': [addVaultCommands, addUpkeepCommands],
  'Tasks:': [addSuiteCommands, addTaskCommands, addCodingCommands],
  'In and out:': [addImportCommand, addExportCommands],
  'Runs:': [addProviderCommands, addAgentCommands, addRunCommands],
  'Results:': [addResultCommands, addTraceCommands, addSearchCommands],
  'Review:': [addFindingCommands, addReviewCommands, addTeamCommands],
  'Briefs:': [addControlCommands, addAuditCommands, addBriefCommands, addRolloverCommands],
}

const EVERYDAY = ['open', 'demo', 'init', 'task', 'import', 'run', 'leaderboard', 'brief', 'verify']

/** The whole tree of commands, over a core that the caller closes. */
export async function createProgram(bundle: Bundle): Promise<{ program: Command; cli: Cli }> {
  const program = new Command('holdfast')
    .description('Judge AI models on private tasks, offline, and sign the result.')
    .version(VERSION)
    .option('--vault <dir>', 'the vault (or set HOLDFAST_VAULT)')
    .option(
      '--passphrase-file <file>',
      'read the passphrase from its first line (or set HOLDFAST_PASSPHRASE)',
    )
    .option('--json', 'print one JSON value on standard output')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .showHelpAfterError('Add --help to see the options.')
    .addHelpText('after', example('demo --out demo', 'open --vault demo/vault', 'import --help'))
    .exitOverride()
  const cli = createCli(program, bundle)
  for (const [heading, group] of Object.entries(GROUPS)) {
    program.commandsGroup(heading)
    for (const add of group) await add(program, cli)
  }
  for (const command of program.commands)
    if (EVERYDAY.includes(command.name())) command.helpGroup('Everyday:')
  program.commandsGroup('Help:').helpCommand(true)
  return { program, cli }
}
