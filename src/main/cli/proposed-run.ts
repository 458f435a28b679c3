import type { Command } from 'commander'
import type { ProposedRun } from '#shared/api/audit.ts'
import type { Input } from '#shared/api/index.ts'
import { proposalSummary } from '#shared/text/audit-summaries.ts'
import { type Cli, number } from './cli.ts'
import { executeAndReport } from './commands/runs.ts'
import { inTerminalWords, wordedProposal } from './remedies.ts'
import { warn } from './terminal.ts'

export interface ProposalOptions {
  suite: string
  judge?: string
  cap?: number
  estimate?: boolean
}

export function addProposalOptions(command: Command): Command {
  return command
    .requiredOption('--suite <id>', 'the suite')
    .option('--judge <provider/model>', 'decides judge checks (default: the one that the suite last used)')
    .option('--cap <usd>', 'pause before spending more than this', number)
    .option('--estimate', 'only print the estimate')
}

export function termsOf({
  suite,
  judge,
  cap,
  estimate,
}: ProposalOptions): Omit<Input<'controls.planRepeats'>, 'only'> {
  return { suite, judge, capUsd: cap, estimateOnly: estimate }
}

export async function startProposed(cli: Cli, suite: string, proposal: ProposedRun): Promise<void> {
  const text = [proposalSummary(proposal), ...proposal.estimate.obstacles.map(inTerminalWords)].join('\n')
  if (proposal.run === null) return cli.report(wordedProposal(proposal), () => text)
  warn(text)
  await executeAndReport(cli, suite, { run: proposal.run })
}
