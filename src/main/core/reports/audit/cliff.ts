import type { AuditFinding } from '#shared/model/audit.ts'
import type { Phase } from '#shared/model/coding.ts'
import type { PhaseResult } from '#shared/model/playback.ts'
import { counted } from '#shared/text/display.ts'

/** How one trace's last tested code stood in the furthest phase that it reached. */
export interface PhaseReached {
  model: string
  result: PhaseResult
}

/** `masked` says the same without the names of a holdout's phase and scope. */
export type Cliff = AuditFinding & { masked: string }

/** A model stops where its furthest trace does. `share` is the percentage of models that makes a cliff. */
export function findCliff(phases: Phase[], stops: PhaseReached[], share: number): Cliff | null {
  const reach = ({ result }: PhaseReached): number =>
    result.violations.length === 0 ? phases.length : phases.findIndex(({ id }) => id === result.phase)
  const furthest = [...Map.groupBy(stops, ({ model }) => model).values()].map((own) =>
    own.reduce((best, each) => (reach(each) > reach(best) ? each : best)),
  )
  const [index = -1, stopped = []] =
    [...Map.groupBy(furthest, reach)].find(([, own]) => 100 * own.length >= share * furthest.length) ?? []
  const phase = phases[index]
  if (!phase || stopped.length < 2) return null

  const violations = stopped.flatMap(({ result }) => result.violations)
  const [commonest = []] = [
    ...Map.groupBy(violations, (each) => JSON.stringify([each.phase, each.scope])).values(),
  ].sort((a, b) => b.length - a.length)
  const { phase: owner, scope } = commonest[0] ?? {}
  const feedback = phases.find(({ id }) => id === owner)?.scopes.find(({ name }) => name === scope)?.feedback
  const words = (phaseName: string, scopeName: string): string =>
    `${stopped.length} of ${counted(furthest.length, 'model')} stop in phase ${index + 1} of ${phases.length}${phaseName}. ` +
    `${scopeName} stops ${commonest.length} of them, and its feedback has ${feedback && 'input' in feedback ? 'an' : 'no'} example.`
  return {
    kind: 'cliff',
    message: words(` (${phase.id})`, `The scope ${scope}`),
    masked: `${words('', 'One scope')} Reveal the task to see which.`,
  }
}
