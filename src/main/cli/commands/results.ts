import type { Command } from 'commander'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { shortReadout, showComparedRank } from '#shared/text/at-a-glance.ts'
import {
  COLUMNS_EXPLAINED,
  COST_COLUMNS,
  correctionSentences,
  IDENTITY_COLUMNS,
  powerSentence,
  RELIABILITY_COLUMNS,
} from '#shared/text/comparison.ts'
import { showCost, showCount, showInterval, showRate, showScore } from '#shared/text/display.ts'
import { cautions, showPreferences } from '#shared/text/readout.ts'
import { rescoringSummary } from '#shared/text/suite-summaries.ts'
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
    .option('--full', 'also versions, reliability, cost and breakdowns, which --json always has', false)
    .addHelpText('after', example('leaderboard --suite support-bot'))
    .action(async ({ suite, full }: { suite: string; full: boolean }) => {
      await cli.unlock()
      const leaderboard = await cli.call('suites.leaderboard', { suite })
      cli.report(leaderboard, () => describe(leaderboard, full))
    })
}

function describe(leaderboard: Leaderboard, isFull: boolean): string {
  const standings = table(
    [
      'Rank:',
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
      showComparedRank(each, leaderboard),
      each.model,
      showScore(each.score),
      showInterval(each.interval),
      showRate(each.passRate),
      showInterval(each.passInterval),
      `${each.passed}/${each.traces - each.errors - each.unscored}`,
      ...[each.tasks, each.errors, each.unscored].map(showCount),
      showCost(each.meanCostUsd),
    ]),
  )
  const choices = leaderboard.pairs
    .filter((pair) => pair.preferences)
    .map((pair) => `Blind choices of ${pair.a} over ${pair.b}: ${showPreferences(pair)}.`)
  const details = [IDENTITY_COLUMNS, RELIABILITY_COLUMNS, COST_COLUMNS].map((columns) =>
    table(
      ['Model', ...columns.map(([heading]) => heading)],
      leaderboard.models.map((each) => [each.model, ...columns.map(([, cell]) => cell(each))]),
    ),
  )
  const words = [
    shortReadout(leaderboard),
    powerSentence(leaderboard.power),
    ...correctionSentences(leaderboard),
    ...choices,
    ...cautions(leaderboard),
  ]
  return [
    standings,
    ...(isFull ? [...details, COLUMNS_EXPLAINED, ...breakdownTables(leaderboard)] : []),
    words.filter(Boolean).join('\n'),
  ].join('\n\n')
}

function breakdownTables({ models, breakdowns }: Leaderboard): string[] {
  return [...Map.groupBy(breakdowns, (each) => each.dimension)].map(([dimension, groups]) =>
    table(
      [`By ${dimension}`, 'Tasks:', ...models.map(({ model }) => `${model}:`)],
      groups.map((group) => [
        group.value ?? 'not stated',
        showCount(group.tasks),
        ...group.models.map(({ score }) => showScore(score)),
      ]),
    ),
  )
}
