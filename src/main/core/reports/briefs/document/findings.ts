import type { BriefStatus } from '#shared/api/briefs.ts'
import type { ControlResult } from '#shared/model/controls.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { isCounted } from '#shared/model/task.ts'
import { PROSE_LABELS, type ProseField } from '#shared/text/brief-prose.ts'
import { judgeControls } from '../../controls/rules.ts'
import type { Evidence, EvidenceTask } from '../evidence.ts'
import type { Block } from './blocks.ts'
import { BANDED, EXACT, type Volumes } from './volumes.ts'

/** What every section draws on. */
export interface Findings {
  evidence: Evidence
  leaderboard: Leaderboard
  /** Those that count. */
  tasks: EvidenceTask[]
  controls: ControlResult[]
  status: BriefStatus
  anonymous: boolean
  volumes: Volumes
}

export function findingsOf(evidence: Evidence, leaderboard: Leaderboard, anonymous: boolean): Findings {
  const traces = evidence.traces.map((trace) => ({ ...trace, traceId: trace.digest }))
  const controls = judgeControls({ tasks: evidence.tasks, traces }, evidence.thresholds, evidence.issuedAt)
  const isSound = controls.every(({ met }) => met) && !traces.some(({ synthetic }) => synthetic)
  return {
    ...{ evidence, leaderboard, controls, anonymous },
    tasks: evidence.tasks.filter(isCounted),
    status: isSound ? 'Controlled' : 'Prototype',
    volumes: anonymous ? BANDED : EXACT,
  }
}

export function prose({ evidence, anonymous }: Findings, field: ProseField): Block[] {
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
