import { ArrowRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { counted } from '#shared/text/display.ts'
import { showTraces } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'

/** What stands between the suite and a complete brief, each leading to the traces concerned. */
export function NextSteps({ suite }: { suite: SuiteSummary }): ReactNode {
  const errors = useCall('traces.count', { suite: suite.id, filter: { result: 'error' } }).data ?? 0
  const steps: [count: number, verb: string, noun: string, filter: TraceFilter][] = [
    [errors, 'Look into', 'error', { result: 'error' }],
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
