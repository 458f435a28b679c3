import { RESULT_LABELS, resultOf } from '#shared/model/trace.ts'
import { counted, inWords, sentences, showRate, showScore, showTime, UNKNOWN } from '#shared/text/display.ts'
import type { Aspect, Correction, StatedResult } from '../history/schema.ts'
import { VERDICT_CELLS } from '../results-table.ts'
import { aside, type Block, list, paragraph, present, prose, section, tableOf } from './blocks.ts'
import type { BriefContent } from './content.ts'

const CHANGES_PRINTED = 20

const ASPECT_LABELS: Record<Aspect, string> = {
  words: "the author's words",
  rubric: 'the rubric',
  thresholds: 'the thresholds',
  tasks: 'the tasks or their standing',
  seals: 'the counts under seals',
  caveats: 'the caveats',
  reviews: "reviewers' grades or notes",
  costs: 'costs or times',
}

export function correctionNotice({ evidence: { correction } }: BriefContent): Block[] {
  if (!correction) return []
  const text = ` It supersedes the brief issued on ${showTime(correction.supersedes.issuedAt)}. "What was corrected" lists the changes.`
  return [paragraph({ strong: 'This is a correction.' }, text)]
}

export function corrected(content: BriefContent): Block[] {
  const { evidence, status } = content
  const { correction, suite } = evidence
  if (!correction) return []
  const { supersedes, reason, changes, also } = correction
  const count = (test: (change: Correction['changes'][number]) => unknown): number =>
    changes.filter(test).length
  const changed = count(({ before, after }) => before && after)
  const added = count(({ before }) => !before)
  const dropped = count(({ after }) => !after)
  const figures = changedFigures(content, correction)
  return section('What was corrected', 2, [
    paragraph(
      `This brief supersedes the one issued on ${showTime(supersedes.issuedAt)}, whose brief.md has the SHA-256 `,
      { code: supersedes.sha256 },
      ". The author's reason, which is not computed from the evidence:",
    ),
    ...prose(reason),
    ...list(
      sentences(
        changed > 0 && `The result of ${counted(changed, 'trace')} changed.`,
        added > 0 && `${counted(added, 'trace was', 'traces were')} added.`,
        dropped > 0 && `${counted(dropped, 'trace no longer counts', 'traces no longer count')}.`,
        changes.length === 0 && "No trace's result changed.",
        figures.length === 0 && 'No score, pass rate, rank or verdict changed.',
      ),
      correction.status !== status && `The status went from ${correction.status} to ${status}.`,
      supersedes.version !== suite.version &&
        `The suite's version went from ${supersedes.version} to ${suite.version}.`,
      also.length > 0 && `The two also differ in ${inWords(also.map((each) => ASPECT_LABELS[each]))}.`,
    ),
    ...tableOf<string[]>(
      figures,
      ...['Model', 'Figure', 'Superseded', 'Corrected'].map(
        (header, column): [string, (row: string[]) => string] => [header, (row) => String(row[column])],
      ),
    ),
    ...tableOf(
      changes.slice(0, CHANGES_PRINTED),
      ['Task', ({ task }) => task],
      ['Trace', ({ digest }) => ({ code: digest.slice(0, 12) })],
      [
        'Model',
        ({ before, after }) =>
          [...new Set([before, after].flatMap((each) => each?.model ?? []))]
            .map(content.figures.nameOf)
            .join(', then ') || UNKNOWN,
      ],
      ['Superseded', ({ before }) => showResult(before)],
      ['Corrected', ({ after }) => showResult(after)],
    ),
    ...present(
      changes.length > 0 &&
        aside(
          sentences(
            'A task and a trace have the names that the superseded brief gave them, unless the trace was added.',
            changes.length > CHANGES_PRINTED && 'evidence.json has the rest.',
          ),
        ),
    ),
  ])
}

function changedFigures(
  { leaderboard, figures: { nameOf } }: BriefContent,
  correction: Correction,
): string[][] {
  const models = correction.models.map((each) => ({ ...each, model: nameOf(each.model) }))
  const now = leaderboard.models.map((each) => ({
    ...each,
    verdict: VERDICT_CELLS[each.verdict],
  }))
  const figures: [string, (standing: Correction['models'][number]) => string][] = [
    ['Score', ({ score }) => showScore(score)],
    ['Pass rate', ({ passRate }) => showRate(passRate)],
    ['Rank', ({ rank }) => String(rank ?? UNKNOWN)],
    ['Verdict', ({ verdict }) => verdict],
  ]
  return [...new Set([...now, ...models].map(({ model }) => model))].flatMap((model) => {
    const sides = [models, now].map((side) => side.find((each) => each.model === model))
    return figures
      .map(([name, show]) => [model, name, ...sides.map((side) => (side ? show(side) : 'Not in it'))])
      .filter(([, , before, after]) => before !== after)
  })
}

function showResult(result: StatedResult | null): string {
  if (!result) return 'Not in it'
  return `${RESULT_LABELS[resultOf(result)]}${result.score === null ? '' : `, ${showScore(result.score)}`}`
}
