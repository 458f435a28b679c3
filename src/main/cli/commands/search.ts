import { type Command, InvalidArgumentError, Option } from 'commander'
import type { SearchFilter } from '#shared/api/search.ts'
import { describePlace, SEARCH_AREAS, type SearchHit } from '#shared/model/search.ts'
import { SPLITS } from '#shared/model/task.ts'
import { RESULT_LABELS, TRACE_RESULTS } from '#shared/model/trace.ts'
import { counted } from '#shared/text/display.ts'
import { type Cli, example, number } from '../cli.ts'
import { warn } from '../terminal.ts'

const PAGE = 5000

export function addSearchCommands(program: Command, cli: Cli): void {
  program
    .command('search')
    .description('find traces by text in their transcripts, patches and notes')
    .argument(
      '<text>',
      'the text, taken literally and in any case; put -- before one that starts with a dash',
    )
    .option('--suite <id>', 'only this suite')
    .addOption(new Option('--in <area>', 'only there').choices(SEARCH_AREAS))
    .option('--model <name>', 'only this model')
    .option('--task <id>', 'only this task')
    .addOption(new Option('--split <split>', 'only this split').choices(SPLITS))
    .addOption(new Option('--result <result>', 'only this result').choices(TRACE_RESULTS))
    .option('--limit <count>', 'stop after this many traces', count)
    .addHelpText(
      'after',
      `\nEach holdout whose snippet is printed is recorded as an exposure; --split public leaves them out.\n${example(
        'search "permission denied" --suite support-bot',
        'search "@pytest.mark.skip" --in patches --result passed',
      )}`,
    )
    .action(async (text: string, options: SearchFilter & { suite?: string; limit?: number }) => {
      const { suite, limit = Number.POSITIVE_INFINITY, ...filter } = options
      await cli.unlock()
      for (const id of suite ? [suite] : (await cli.call('suites.list', {})).map((each) => each.id))
        await cli.call('holdouts.reveal', { suite: id })
      const hits: SearchHit[] = []
      let after: number | null = 0
      // No more is asked for than will be printed, since each snippet of a holdout is an exposure.
      while (after !== null && hits.length < limit) {
        const most = Math.min(PAGE, limit - hits.length)
        const page: { items: SearchHit[]; next: number | null } = await cli.callLong('search.run', {
          text,
          suite,
          filter,
          after,
          limit: most,
        })
        hits.push(...page.items)
        after = page.next
      }
      cli.report(hits, () =>
        [
          ...hits.map(describe),
          hits.length > 0 ? `${counted(hits.length, 'trace')}.` : 'No traces match.',
        ].join('\n\n'),
      )
      if (after !== null) warn('More traces match; raise --limit to see them.')
    })
}

function count(text: string): number {
  const value = number(text)
  if (!Number.isInteger(value) || value < 1)
    throw new InvalidArgumentError('It must be a whole number from 1 up.')
  return value
}

function describe({ traceId, suite, task, model, result, place, snippet }: SearchHit): string {
  const heading = [traceId, `${suite}/${task}`, model ?? 'model unknown', RESULT_LABELS[result]].join('  ')
  return `${heading}\n  ${place ? `${describePlace(place)}: ${snippet}` : 'masked'}`
}
