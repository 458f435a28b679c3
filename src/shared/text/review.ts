import { DECIDER_LABELS, type LedgerRow, withoutReviewer } from '../model/ledger.ts'
import type { Anchor } from '../model/note.ts'
import type { Queue, QueueSummary } from '../model/queue.ts'
import { excerpt, showCount, showScore } from './display.ts'

/** What an override replaced. */
export function describeOriginal(row: LedgerRow): string {
  const { decidedBy, decider, earned, weight, evidence } = withoutReviewer(row)
  const points = earned === null ? 'undecided' : `${showScore(earned)} of ${showScore(weight)}`
  return `Overrides ${DECIDER_LABELS[decidedBy]}${decider ? ` (${decider})` : ''}: ${points}. ${evidence}`.trim()
}

/** Where a note points, without a word of the trace. */
export function anchorPlace(anchor: Anchor): string {
  switch (anchor.kind) {
    case 'trace':
      return 'the trace'
    case 'step':
      return `step ${anchor.step + 1}`
    case 'span':
      return anchor.step === null ? 'the answer' : `step ${anchor.step + 1}`
    case 'line':
      return 'a line of the patch'
    case 'region':
      return 'part of an image'
  }
}

export function describeAnchor(anchor: Anchor): string {
  if (anchor.kind === 'span') return `“${excerpt(anchor.quote, 60)}” in ${anchorPlace(anchor)}`
  if (anchor.kind === 'line')
    return `${anchor.path}:${anchor.line}${anchor.side === 'old' ? ' (before)' : ''}`
  return anchorPlace(anchor)
}

export function showTimeLeft(ms: number): string {
  const minutes = Math.round(ms / 60_000)
  if (minutes < 1) return 'under a minute left'
  return `about ${minutes < 90 ? `${minutes} min` : `${(minutes / 60).toFixed(1)} h`} left`
}

export function showProgress({ mine, team, msLeft }: QueueSummary): string {
  const own = [
    `${showCount(mine.done)} of ${showCount(mine.total)} done`,
    mine.skipped > 0 && `${showCount(mine.skipped)} skipped`,
    mine.flagged > 0 && `${showCount(mine.flagged)} flagged`,
    msLeft !== null && mine.done < mine.total && showTimeLeft(msLeft),
  ]
  const others =
    team.total > mine.total ? `. All reviewers: ${showCount(team.done)} of ${showCount(team.total)}` : ''
  return own.filter(Boolean).join(', ') + others
}

export function queueLabels({ kind, blind, order, sampled, perTrace }: Queue): string[] {
  const labels = [
    kind === 'compare' && 'Side by side',
    kind === 'adjudicate' && 'Adjudication',
    blind ? 'Blind' : 'Not blind',
    sampled ? 'Random sample' : order === 'impact' ? 'By impact' : 'Random order',
    perTrace > 1 && `${perTrace} reviewers each`,
  ]
  return labels.filter((label) => typeof label === 'string')
}
