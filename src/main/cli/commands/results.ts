import type { Command } from 'commander'
import { showCost, showCount, showInterval, showRate, showScore } from '#shared/display.ts'
import type { Leaderboard } from '#shared/leaderboard.ts'
import { cautions, readout, showPreferences } from '#shared/readout.ts'
import { rescoringSummary } from '#shared/suite-summaries.ts'
import { type Cli, example } from '../cli.ts'
import { table } from '../terminal.ts'

export function addResultCommands(program: Command, cli: Cli): void {
  program
    .command('score')
    .description("score stored outputs with the suite's checks; no model is called")
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('score --suite support-bot'))
    .action(async ({ suite }: { suite: string }) => {
      await cli.unlock()
      const report = await cli.callLong('suites.score', { suite })
      cli.report(report, () => rescoringSummary(report))
    })

  program
    .command('leaderboard')
    .description('rank the models of a suite, with 95% intervals')
    .requiredOption('--suite <id>', 'the suite')
    .addHelpText('after', example('leaderboard --suite support-bot'))
    .action(async ({ suite }: { suite: string }) => {
      await cli.unlock()
      const leaderboard = await cli.call('suites.leaderboard', { suite })
      cli.report(leaderboard, () => describe(leaderboard))
    })
}

function describe(leaderboard: Leaderboard): string {
  const standings = table(
    [
      'Model',
      'Score:',
      '95% interval:',
      'Pass rate:',
      '95% interval:',
      'Passed:',
      'Tasks:',
      'Errors:',
      'Unscored:',
      'Mean cost:',
    ],
    leaderboard.models.map((each) => [
      ...[
        each.model,
        showScore(each.score),
        showInterval(each.interval),
        showRate(each.passRate),
        showInterval(each.passInterval),
      ],
      `${each.passed}/${each.traces - each.errors - each.unscored}`,
      ...[each.tasks, each.errors, each.unscored].map(showCount),
      showCost(each.meanCostUsd),
    ]),
  )
  const choices = leaderboard.pairs
    .filter((pair) => pair.preferences)
    .map((pair) => `Blind choices of ${pair.a} over ${pair.b}: ${showPreferences(pair)}.`)
  return [standings, '', readout(leaderboard), ...choices, ...cautions(leaderboard)].join('\n')
}
