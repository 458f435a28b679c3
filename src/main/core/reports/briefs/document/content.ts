import type { BriefStatus } from '#shared/api/briefs.ts'
import type { ControlResult } from '#shared/model/controls.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { PROSE_LABELS, type ProseField } from '#shared/text/brief-prose.ts'
import type { Evidence, EvidenceTask } from '../evidence.ts'
import { isCompared } from '../evidence.ts'
import { controlsIn, type Figures, figuresFrom, leaderboardOf } from '../figures.ts'
import type { Block } from './blocks.ts'
import { BANDED, EXACT, type Volumes } from './volumes.ts'

/** What every section draws on. */
export interface BriefContent {
  evidence: Evidence
  figures: Figures
  leaderboard: Leaderboard
  /** The comparison's. */
  tasks: EvidenceTask[]
  controls: ControlResult[]
  status: BriefStatus
  anonymous: boolean
  volumes: Volumes
}

export function contentOf(evidence: Evidence, anonymous: boolean): BriefContent {
  const controls = controlsIn(evidence)
  const leaderboard = leaderboardOf(evidence)
  const figures = figuresFrom(evidence, leaderboard, controls)
  return {
    evidence,
    figures,
    leaderboard,
    status: figures.status,
    controls,
    anonymous,
    tasks: evidence.tasks.filter(isCompared),
    volumes: anonymous ? BANDED : EXACT,
  }
}

export function prose({ evidence, anonymous }: BriefContent, field: ProseField): Block[] {
  if (anonymous && field !== 'contact') return []
  const isFact = field === 'client' || field === 'contact'
  const label = isFact
    ? PROSE_LABELS[field]
    : "In the author's words, which are not computed from the evidence"
  return [{ kind: 'prose', field, label, text: evidence.prose[field] }]
}

export function signed(value: number | null, digits: number): string {
  if (value === null) return '–'
  const size = Math.abs(value).toFixed(digits)
  return Number(size) === 0 ? size : `${value > 0 ? '+' : '-'}${size}`
}
