import { html, page, table } from '#core/lib/markup/html.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import {
  counted,
  showCost,
  showCount,
  showDuration,
  showInterval,
  showRate,
  showScore,
  showTime,
  UNKNOWN,
} from '#shared/text/display.ts'
import { cautions, readout } from '#shared/text/readout.ts'
import { missingSentences } from '#shared/text/verdicts.ts'
import type { PublicTask } from './task-page.ts'

export interface SiteSummary {
  title: string
  version: string
  publishedAt: string
  leaderboard: Leaderboard
  tasks: (PublicTask & { traces: number })[]
  holdouts: { handle: string; publicTitle: string | undefined }[]
}

export function indexPage({
  title,
  version,
  publishedAt,
  leaderboard,
  tasks,
  holdouts,
}: SiteSummary): string {
  const standings = leaderboard.models.map((each) => [
    each.model,
    showScore(each.score),
    showInterval(each.interval),
    showRate(each.passRate),
    ...[each.tasks, each.errors, each.unscored].map(showCount),
    showCost(each.meanCostUsd),
    showDuration(each.p95LatencyMs),
  ])
  const listed = tasks.map(({ id, slug, packet, traces }) => [
    html`<a href="tasks/${slug}.html">${packet.title ?? id}</a>`,
    ...[packet.domain, packet.category, packet.difficulty].map((label) => label ?? UNKNOWN),
    showCount(traces),
  ])
  const named = holdouts.map(({ handle, publicTitle }) =>
    publicTitle ? `${handle} (${publicTitle})` : handle,
  )
  return page(title, [
    html`<h1>${title}</h1><p class="muted">Version ${version}, published ${showTime(publishedAt)}. ${counted(tasks.length, 'public task')} and ${counted(holdouts.length, 'holdout')}.</p>`,
    html`<h2>Results on the whole suite</h2><p>${readout(leaderboard)}</p>`,
    [...missingSentences(leaderboard), ...cautions(leaderboard)].map(
      (caution) => html`<p class="muted">${caution}</p>`,
    ),
    standings.length > 0 &&
      table(
        [
          'Model',
          'Score:',
          '95% interval:',
          'Pass rate:',
          'Tasks:',
          'Errors:',
          'Unscored:',
          'Mean cost:',
          'P95 time:',
        ],
        standings,
      ),
    html`<h2>Public tasks</h2>`,
    listed.length > 0
      ? table(['Task', 'Domain', 'Category', 'Difficulty', 'Traces:'], listed)
      : html`<p>None.</p>`,
    holdouts.length > 0 &&
      html`<h2>Holdouts</h2><p>The text of a holdout stays private, so each appears only as a handle.</p><p class="muted">${named.join(', ')}</p>`,
  ])
}
