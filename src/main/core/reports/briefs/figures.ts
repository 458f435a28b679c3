import type { BriefStatus } from '#shared/api/briefs.ts'
import type { ControlName, ControlResult, Thresholds } from '#shared/model/controls.ts'
import type { Leaderboard, Verdict } from '#shared/model/leaderboard.ts'
import { isCounted } from '#shared/model/task.ts'
import { buildLeaderboard } from '../analysis/leaderboard.ts'
import { judgeControls } from '../controls/rules.ts'
import type { Evidence } from './evidence.ts'
import { choose, type FirstChoice, verdictOf } from './verdict.ts'

// What `verify` recomputes: numbers and enums, and no words. Pure, and free of Node.
// What it gives for a released format never changes. To change a rule, add a format and keep the old rule for the old one.

export interface Figures {
  leaderboard: Leaderboard
  /** In the leaderboard's order. `scripted` is for a model with a scripted or synthetic trace. */
  verdicts: { model: string; verdict: Verdict; scripted: boolean }[]
  /** The first choice's name. */
  choice: string | null
  /** Whether each is met. */
  controls: Record<ControlName, boolean>
  status: BriefStatus
}

export function figuresOf(evidence: Evidence, controls = controlsIn(evidence)): Figures {
  const leaderboard = leaderboardOf(evidence)
  const scripted = new Set(evidence.traces.filter(({ synthetic }) => synthetic).map(({ model }) => model))
  const verdicts = leaderboard.models.map((each) => ({
    model: each.model,
    verdict: verdictOf(each, evidence.thresholds),
    scripted: scripted.has(each.model),
  }))
  return {
    leaderboard,
    verdicts,
    choice: choiceAmong({ leaderboard, verdicts }, evidence.thresholds)?.first.model ?? null,
    controls: Object.fromEntries(controls.map(({ name, met }) => [name, met])) as Figures['controls'],
    status: controls.every(({ met }) => met) && scripted.size === 0 ? 'Controlled' : 'Prototype',
  }
}

/** A scripted baseline is chosen only where no real model can be. */
export function choiceAmong(
  { leaderboard, verdicts }: Pick<Figures, 'leaderboard' | 'verdicts'>,
  thresholds: Thresholds,
): FirstChoice | null {
  const real = leaderboard.models.filter((_, index) => !verdicts[index]?.scripted)
  return choose({ models: real }, thresholds) ?? choose(leaderboard, thresholds)
}

export function controlsIn({ tasks, traces, thresholds, issuedAt }: Evidence): ControlResult[] {
  return judgeControls(
    { tasks, traces: traces.map((trace) => ({ ...trace, traceId: trace.digest })) },
    thresholds,
    issuedAt,
  )
}

function leaderboardOf({ tasks, traces, caveats, preferences }: Evidence): Leaderboard {
  const counted = tasks.filter(isCounted)
  const numbers = new Map(counted.map((each, index) => [each.task, index]))
  const rows = traces.map((each) => ({
    ...each,
    task: numbers.get(each.task) as number,
    passed: each.passed === null ? null : Number(each.passed),
    metFailure: Number(each.metFailure),
  }))
  const leaderboard = buildLeaderboard(rows, caveats, new Map(counted.entries()))
  for (const { a, b, forA, forB, equal } of preferences) {
    for (const pair of leaderboard.pairs) {
      if (pair.a === a && pair.b === b) pair.preferences = { a: forA, b: forB, equal }
      if (pair.a === b && pair.b === a) pair.preferences = { a: forB, b: forA, equal }
    }
  }
  return leaderboard
}
