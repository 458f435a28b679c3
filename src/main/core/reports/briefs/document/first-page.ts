import { scoreChart } from '#shared/charts/standings.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { inWords, sentences } from '#shared/text/display.ts'
import { hasPartialCredit, printedTable } from '../results-table.ts'
import { answer, leadOf, nextStep } from './answer.ts'
import { aside, type Block, heading, list, paragraph, present, prose, section } from './blocks.ts'
import { certainty } from './certainty.ts'
import { chart } from './chart.ts'
import { type BriefContent, modelsAcross } from './content.ts'
import { correctionNotice } from './correction.ts'
import { leadersFailures } from './failures.ts'
import { versionNotices } from './months.ts'
/** All that a buyer needs to decide. The rest of the brief is the support for it. */
export function firstPage(content: BriefContent, title: string): Block[] {
  const { evidence, leaderboard, anonymous, status } = content
  const { issuer, issuedAt, owner, prose: words } = evidence
  const lead = leadOf(leaderboard)
  const audience = words.client.trim() ? `Prepared for ${words.client} by` : 'Prepared by'
  return [
    heading(title, 1),
    aside(`${audience} ${issuer.name}, on ${issuedAt.slice(0, 10)}.`),
    ...present<Block>(
      owner && {
        kind: 'notice',
        text: [
          { strong: 'Confidential.' },
          ` This edition is for ${owner} alone. It names private tasks, which lose their worth if a vendor sees them.`,
        ],
      },
      lead?.first.scripted && {
        kind: 'notice',
        text: [
          { strong: 'These results are scripted or synthetic, and not the work of models.' },
          ' The brief reads them as if they were real, to show what it would say.',
        ],
      },
      anonymous &&
        aside(
          'This is the anonymous form: it names no client, gives volumes in bands and ships no evidence.',
        ),
    ),
    ...correctionNotice(content),
    ...versionNotices(content),
    paragraph({ strong: 'The question:' }, ` ${words.question.trim() || usualQuestion(leaderboard)}`),
    answer(content, lead),
    ...results(content),
    ...section('How sure this is', 2, lead ? certainty(content, lead) : []),
    ...section('What goes wrong', 2, lead ? list(...leadersFailures(content, lead)) : []),
    ...section("The author's summary", 2, prose(words.summary)),
    ...(words.nextStep.trim()
      ? section("The author's next step", 2, prose(words.nextStep))
      : section('Next step', 2, [paragraph(nextStep(lead, status))])),
  ]
}

function usualQuestion({ models }: Leaderboard): string {
  return models.length === 1
    ? `Is ${models[0]?.model} good enough for this work?`
    : 'Which of these models should you buy for this work, if any?'
}

function results(content: BriefContent): Block[] {
  const { evidence, leaderboard, figures } = content
  const shown = modelsAcross(content)
  if (shown.length === 0) return []
  const isGraded = hasPartialCredit(shown)
  const caption = sentences(
    `${isGraded ? 'Score out of 100' : 'Tasks finished'}. Each bar is the range that chance allows (95%).`,
    shown.some(({ missing }) => missing > 0) && 'A dotted line is where missing results could put a model.',
  )
  const has = (field: 'meanCostUsd' | 'p95LatencyMs'): boolean => shown.some((each) => each[field] !== null)
  const unrecorded = present(!has('meanCostUsd') && 'cost', !has('p95LatencyMs') && 'time')
  const notes = sentences(
    unrecorded.length > 0 &&
      `The results record no ${inWords(unrecorded, 'or')}, so this brief can't compare ${unrecorded.length > 1 ? 'either' : 'it'}.`,
    has('meanCostUsd') && !figures.isScoreOnly && 'The cost includes the failed attempts.',
    has('p95LatencyMs') && 'Nineteen attempts in twenty took no longer than the time shown.',
    leaderboard.comparison.sharedTasks < leaderboard.comparison.tasks &&
      'The models were not all set the same tasks.',
    shown.length < leaderboard.models.length && 'The appendix has the other models.',
  )
  return [
    ...chart('scores', caption, scoreChart(shown, evidence.thresholds, isGraded ? '' : '%')),
    { kind: 'table', ...printedTable(figures) },
    ...present(notes && aside(notes)),
  ]
}
