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
import { cautions, pairVerdict, showPreferences } from '#shared/text/readout.ts'
import { rescoringSummary } from '#shared/text/suite-summaries.ts'
import { choiceSentence, missingSentences, VERDICT_LABELS, verdictNote } from '#shared/text/verdicts.ts'
import { type Cli, example } from '../cli.ts'
import { addSelectionOptions, type SelectionOptions, selectionOf } from '../selection.ts'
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

  addSelectionOptions(program.command('leaderboard').requiredOption('--suite <id>', 'the suite'))
    .description('rank the models of a suite, with verdicts and 95% intervals')
    .option('--full', 'also versions, reliability, cost, pairs and breakdowns, which --json always has')
    .addHelpText(
      'after',
      example('leaderboard --suite support-bot', 'leaderboard --suite support-bot --split holdout --shared'),
    )
    .action(async ({ suite, full, ...options }: SelectionOptions & { suite: string; full: boolean }) => {
      await cli.unlock()
      const leaderboard = await cli.call('suites.leaderboard', { suite, only: selectionOf(options) })
      cli.report(leaderboard, () => describe(leaderboard, suite, full))
    })
}

function describe(leaderboard: Leaderboard, suite: string, isFull: boolean): string {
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
      'Verdict',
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
      `${VERDICT_LABELS[each.verdict]}${verdictNote(each) && ` (${verdictNote(each)})`}`,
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
    leaderboard.models.length > 0 && choiceSentence(leaderboard),
    ...missingSentences(leaderboard),
    leaderboard.models.some(({ toRun, replaced }) => toRun > 0 && !replaced) &&
      `To run what is missing: holdfast repeat --suite ${suite} --missing`,
    powerSentence(leaderboard.power),
    ...correctionSentences(leaderboard),
    ...choices,
    ...cautions(leaderboard),
  ]
  return [
    standings,
    ...(isFull
      ? [...details, COLUMNS_EXPLAINED, ...pairsTable(leaderboard), ...breakdownTables(leaderboard)]
      : []),
    words.filter(Boolean).join('\n'),
  ].join('\n\n')
}

function pairsTable({ pairs }: Leaderboard): string[] {
  const rows = pairs
    .filter(({ tasks }) => tasks > 0)
    .map((pair) => [pair.a, pair.b, showCount(pair.tasks), showScore(pair.difference), pairVerdict(pair)])
  return rows.length > 0 ? [table(['Model', 'Against', 'Tasks:', 'Difference:', 'Verdict'], rows)] : []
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
