import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { counted } from '#shared/display.ts'
import type { Leaderboard } from '#shared/leaderboard.ts'
import { showTraces } from '../../app/navigation.ts'

/** What stands between the suite and a complete brief, each leading to the traces concerned. */
export function NextSteps({
  suite,
  leaderboard,
}: {
  suite: SuiteSummary
  leaderboard: Leaderboard
}): ReactNode {
  const total = (field: 'errors' | 'unscored'): number =>
    leaderboard.models.reduce((sum, each) => sum + each[field], 0)
  const steps: [count: number, verb: string, noun: string, filter: TraceFilter][] = [
    [total('errors'), 'Look into', 'error', { result: 'error' }],
    [total('unscored'), 'See', 'unscored trace', { result: 'unscored' }],
    [suite.traces - suite.graded, 'Review', 'ungraded trace', { graded: false }],
  ]
  return (
    <div className="spread">
      {steps.map(
        ([count, verb, noun, filter]) =>
          count > 0 && (
            <button key={noun} type="button" className="link row" onClick={() => showTraces(filter)}>
              {verb} {counted(count, noun)}
              <ArrowRight />
            </button>
          ),
      )}
    </div>
  )
}
