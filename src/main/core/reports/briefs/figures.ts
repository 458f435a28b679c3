import type { BriefStatus } from '#shared/api/briefs.ts'
import type { ControlResult } from '#shared/model/controls.ts'
import type { Leaderboard } from '#shared/model/leaderboard.ts'
import { isCounted } from '#shared/model/task.ts'
import { buildLeaderboard } from '../analysis/leaderboard.ts'
import { attemptsByModel } from '../analysis/results.ts'
import { judgeControls } from '../controls/rules.ts'
import { rateOf } from '../findings/rates.ts'
import type { Evidence } from './evidence.ts'
import { countedIn, isCompared, namesIn } from './evidence.ts'
import { format3Results } from './format-3.ts'
import type { ResultRow } from './results-table.ts'
import { hasPartialCredit } from './results-table.ts'

// What `verify` recomputes: numbers and enums, and no words. Pure, and free of Node.
// What it gives for a released format never changes. To change a rule, add a format and keep the old rule for the old one.

export interface Figures {
  format: number
  models: ResultRow[]
  nameOf(model: string): string
  /** Scores are graded, and nothing says what a pass is, so no task can be called finished. */
  isScoreOnly?: boolean
  /** The first choice's name. */
  choice: string | null
  status: BriefStatus
  /** The fields of `evidence.json` that state figures. */
  stated: object
}

export function figuresOf(evidence: Evidence): Figures {
  const { format } = evidence
  if (format >= 4) return figuresFrom(evidence, leaderboardOf(evidence), controlsIn(evidence))
  const { leaderboard, models, choice } = format3Results(evidence)
  // In formats 2 and 3 every control applied.
  const controls = controlsIn(evidence).map((each) => ({ ...each, met: each.met && each.applies }))
  return {
    format,
    models,
    nameOf: String,
    choice,
    status: statusOf(evidence, controls),
    stated: { leaderboard },
  }
}

export function figuresFrom(evidence: Evidence, leaderboard: Leaderboard, results: ControlResult[]): Figures {
  const { models, choice } = leaderboard
  const status = statusOf(evidence, results)
  const controls = Object.fromEntries(results.map(({ name, met }) => [name, met]))
  return {
    format: evidence.format,
    models,
    nameOf: namesIn(evidence),
    isScoreOnly:
      hasPartialCredit(models) &&
      evidence.traces.every(({ passDefined, score, review }) => !passDefined && (score !== null || !review)),
    choice,
    status,
    stated: { leaderboard, controls, status, findingRates: evidence.findings?.map(rateOf) },
  }
}

function statusOf({ traces }: Evidence, controls: ControlResult[]): BriefStatus {
  return controls.every(({ met }) => met) && !traces.some(({ synthetic }) => synthetic)
    ? 'Controlled'
    : 'Prototype'
}

export function controlsIn(evidence: Evidence): ControlResult[] {
  const attempts = [...attemptsByModel(countedIn(evidence)).values()].flat()
  return judgeControls({ tasks: evidence.tasks, attempts }, evidence.thresholds, evidence.issuedAt)
}

export function leaderboardOf({ tasks, traces, ...rest }: Evidence): Leaderboard {
  const compared = tasks.filter(isCompared)
  const numbers = new Map(compared.map(({ task }, index) => [task, index]))
  const byModel = attemptsByModel(traces.map((each) => ({ ...each, task: numbers.get(each.task) as number })))
  return buildLeaderboard({
    ...rest,
    candidates: rest.candidates.map(({ shownAs: _, ...candidate }) => candidate),
    attempts: (model) => byModel.get(model) ?? [],
    tasks: new Map(compared.entries()),
    suiteTasks: tasks.filter(isCounted).length,
  })
}
