import type { BriefStatus } from '#shared/api/briefs.ts'
import type { ControlResult } from '#shared/model/controls.ts'
import type { FindingRate } from '#shared/model/finding.ts'
import type { Leaderboard, Standing } from '#shared/model/leaderboard.ts'
import { settled } from '#shared/text/display.ts'
import { rateOf } from '../../findings/rates.ts'
import type { Evidence, EvidenceTask } from '../evidence.ts'
import { countedIn, type EvidenceTrace, isCompared } from '../evidence.ts'
import { controlsIn, type Figures, figuresFrom, leaderboardOf } from '../figures.ts'
import { printedModels } from '../results-table.ts'
import { BANDED, EXACT, type Volumes } from './volumes.ts'

/** What every section draws on. */
export interface BriefContent {
  evidence: Evidence
  figures: Figures
  /** With the names that the brief calls its models. */
  leaderboard: Leaderboard
  /** Those that count, under the same names. `passed` and `score` are as they count. */
  traces: (EvidenceTrace & { passedChecks: boolean | null })[]
  rates: FindingRate[]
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
  const { nameOf } = figures
  return {
    evidence,
    figures,
    leaderboard: renamed(leaderboard, figures),
    traces: countedIn(evidence).map((trace, index) => ({
      ...trace,
      model: trace.model && nameOf(trace.model),
      passedChecks: evidence.traces[index]?.passed ?? null,
    })),
    rates: (evidence.findings ?? []).map((counts) => rateOf({ ...counts, model: nameOf(counts.model) })),
    status: figures.status,
    controls,
    anonymous,
    tasks: evidence.tasks.filter(isCompared),
    volumes: anonymous ? BANDED : EXACT,
  }
}

export function signed(value: number | null, digits: number): string {
  if (value === null) return '–'
  const size = Math.abs(value).toFixed(digits)
  return Number(size) === 0 ? size : `${value > 0 ? '+' : '-'}${size}`
}

function renamed(leaderboard: Leaderboard, { nameOf }: Figures): Leaderboard {
  const { choice, models, pairs, breakdowns, publicGaps } = leaderboard
  const rename = <Row extends { model: string }>(row: Row): Row => ({ ...row, model: nameOf(row.model) })
  return {
    ...leaderboard,
    choice: choice && nameOf(choice),
    models: models.map(rename),
    pairs: pairs.map((pair) => ({ ...pair, a: nameOf(pair.a), b: nameOf(pair.b) })),
    breakdowns: breakdowns.map((group) => ({ ...group, models: group.models.map(rename) })),
    publicGaps: publicGaps.map(rename),
  }
}

/** A whole percentage, which never rounds to none or to all. */
export function percent(value: number): string {
  const whole = Math.round(settled(value))
  return `${value > 0 && whole === 0 ? 'under 1' : settled(value) < 100 && whole === 100 ? 'over 99' : whole}%`
}

/** As many models as a page has room to set side by side. */
export function modelsAcross({ leaderboard: { models, choice } }: BriefContent): Standing[] {
  return printedModels(models, choice)
}
