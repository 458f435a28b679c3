import { type Command, Option } from 'commander'
import { resolvePath } from '#core/lib/files/paths.ts'
import type { Agent } from '#shared/api/agents.ts'
import type { Input } from '#shared/api/index.ts'
import { AGENT_TEMPLATE_NAMES, AGENT_TEMPLATES } from '#shared/model/agent-templates.ts'
import { agentLabel, entriesOf } from '#shared/text/agent-entries.ts'
import { showCost } from '#shared/text/display.ts'
import { type Cli, example, number } from '../cli.ts'
import { table } from '../terminal.ts'

interface AddOptions extends Pick<Input<'agents.save'>, 'template' | 'command' | 'versionCommand'> {
  model: string[]
  agentVersion?: string
  program?: string[]
  read?: string[]
  attemptCap?: number
}

export function addAgentCommands(program: Command, cli: Cli): void {
  const agents = program
    .command('agent')
    .description("set up vendors' own agents, to run on repository tasks")
    .addHelpText('after', example('agent templates'))
  const command = (name: string, description: string, usage: string): Command =>
    agents
      .command(name)
      .description(description)
      .addHelpText('after', example(`agent ${usage}`))

  command(
    'add <name>',
    'add an agent, or replace its set-up',
    'add codex --template codex --model local/large',
  )
    .requiredOption('--model <provider/model...>', 'the models that it may call')
    .addOption(new Option('--template <name>', "a vendor's agent").choices(AGENT_TEMPLATE_NAMES))
    .option('--command <command>', 'a Bash command, which gets the prompt on standard input')
    .option('--version-command <command>', 'a command that prints its version')
    .option('--agent-version <version>', 'its version, where no command prints it')
    .option('--program <name...>', 'more programs on the PATH that it needs')
    .option('--read <path...>', 'files and folders that it may read')
    .option('--attempt-cap <usd>', 'end an attempt once it has spent this', number)
    .action(
      async (
        name: string,
        { model, agentVersion, program: programs, read, attemptCap, ...options }: AddOptions,
      ) => {
        await cli.unlock()
        const agent = await cli.callLong('agents.save', {
          ...options,
          name,
          models: model,
          version: agentVersion,
          programs,
          reads: read?.map(resolvePath),
          attemptCapUsd: attemptCap,
        })
        cli.report(agent, () => `Saved ${name}. ${rankedAs(agent)}`)
      },
    )

  command('list', 'list the agents', 'list').action(async () => {
    await cli.unlock()
    const listed = await cli.call('agents.list', {})
    cli.report(listed, () => describe(listed))
  })

  command('templates', "print the commands for vendors' agents", 'templates').action(() =>
    cli.report(AGENT_TEMPLATES, () =>
      Object.entries(AGENT_TEMPLATES)
        .map(([name, each]) => `${name}: ${each.note}\n${each.command.replace(/^/gm, '    ')}`)
        .join('\n\n'),
    ),
  )

  command('check <name>', 'start it in the sandbox, and take up its present version', 'check codex').action(
    async (name: string) => {
      await cli.unlock()
      const agent = await cli.callLong('agents.check', { name })
      cli.report(agent, () => rankedAs(agent))
    },
  )

  command('remove <name>', 'remove an agent; its traces stay', 'remove codex').action(
    async (name: string) => {
      await cli.unlock()
      await cli.call('agents.remove', { name })
      cli.report({ removed: name }, () => `Removed ${name}.`)
    },
  )
}

function rankedAs(agent: Agent): string {
  return `It is ranked as ${entriesOf(agent).join(', ')}.`
}

function describe(agents: Agent[]): string {
  if (agents.length === 0) return 'There are no agents. Add one with "holdfast agent add".'
  return table(
    ['Agent', 'May call', 'Cap on an attempt'],
    agents.map((each) => [
      agentLabel(each),
      each.models.join(', '),
      each.attemptCapUsd === null ? 'none' : showCost(each.attemptCapUsd),
    ]),
  )
}
