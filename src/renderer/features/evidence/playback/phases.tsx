import { Check, X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { MEASURES } from '#shared/model/coding.ts'
import type { PhaseAttempt, PhaseResult } from '#shared/model/playback.ts'
import { counted, showRate } from '#shared/text/display.ts'
import { Loaded } from '../../../ui/loaded.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
import { useEvidenceActions } from '../pane/actions.ts'
import { useEvidencePart, type ViewedTrace } from '../pane/source.ts'
import { Patch } from '../patch/patch-view.tsx'
import { Panel } from './panel.tsx'

export function Phases({ trace }: { trace: ViewedTrace }): ReactNode {
  return (
    <Loaded query={useEvidencePart('playback')}>
      {({ playback }) => <Attempts trace={trace} attempts={playback?.attempts ?? []} />}
    </Loaded>
  )
}

function Attempts({ trace, attempts }: { trace: ViewedTrace; attempts: PhaseAttempt[] }): ReactNode {
  const [chosen, setChosen] = useState(0)
  useEvidenceActions({
    nextStep: () => setChosen(Math.min(attempts.length - 1, chosen + 1)),
    previousStep: () => setChosen(Math.max(0, chosen - 1)),
  })
  const attempt = attempts[chosen]
  if (!attempt) return <p className="section muted">No attempt with code was recorded.</p>
  const task = trace.packet.coding?.kind === 'phased' ? trace.packet.coding : undefined
  const results = attempts.flatMap((each) => each.results)
  // A blind view has no results, and so one list of attempts.
  const byPhase = Map.groupBy(attempts.entries(), ([, each]) => each.results[0]?.phase)
  const phases = [
    ...new Set([
      ...(task?.phases.map(({ id }) => id) ?? results.map(({ phase }) => phase)),
      ...byPhase.keys(),
    ]),
  ]
  return (
    <div className="phases">
      <ScrollRegion label="Phases">
        <nav className="section stack" aria-label="Attempts">
          {task && <p className="muted small">Measures: {MEASURES[task.measures].toLowerCase()}</p>}
          {phases.map((phase, index) => (
            <div key={phase ?? ''} className="stack tight">
              {phase !== undefined && (
                <PhaseHeading
                  number={index + 1}
                  phase={phase}
                  latest={results.findLast((each) => each.phase === phase)}
                />
              )}
              {byPhase.get(phase)?.map(
                ([
                  number,
                  {
                    results: [own],
                  },
                ]) => (
                  <button
                    key={number}
                    type="button"
                    className="row"
                    aria-current={number === chosen || undefined}
                    onClick={() => setChosen(number)}
                  >
                    <span>Attempt {number + 1}</span>
                    <span className="spacer" />
                    {own && <span className="muted figure">{coverageOf(own)}</span>}
                  </button>
                ),
              )}
            </div>
          ))}
        </nav>
      </ScrollRegion>
      <div className="attempt">
        <ScrollRegion label="Violations">
          {attempt.results.map((result) => (
            <Result key={result.phase} result={result} />
          ))}
        </ScrollRegion>
        <Panel title={chosen === 0 ? 'The first attempt' : `From attempt ${chosen} to attempt ${chosen + 1}`}>
          {attempt.diff ? (
            <Patch patch={attempt.diff} />
          ) : (
            <p className="section muted">The code is unchanged.</p>
          )}
        </Panel>
      </div>
    </div>
  )
}

function coverageOf({ passed, tests }: PhaseResult): string {
  return showRate((100 * passed) / tests)
}

function PhaseHeading({
  number,
  phase,
  latest,
}: {
  number: number
  phase: string
  latest: PhaseResult | undefined
}): ReactNode {
  const [tone, standing] = !latest
    ? ['', 'Not reached']
    : latest.violations.length === 0
      ? ['good', 'Passed']
      : ['bad', 'Not passed']
  return (
    <div className="row">
      <h3 className="clip spacer" title={phase}>
        {number}. {phase}
      </h3>
      <span className={`badge ${tone}`}>{standing}</span>
    </div>
  )
}

function Result({ result }: { result: PhaseResult }): ReactNode {
  const { phase, violations, passed, tests } = result
  return (
    <div className="section stack tight">
      <div className="row">
        {violations.length === 0 ? (
          <Check className="good" aria-label="Passed" />
        ) : (
          <X className="bad" aria-label="Not passed" />
        )}
        <h3 className="clip spacer">{phase}</h3>
        <span className="muted figure">
          Coverage {coverageOf(result)}, {passed} of {tests}
        </span>
      </div>
      {violations.map((violation) => (
        <div key={`${violation.phase} ${violation.scope}`} className="row">
          <code className="clip">{violation.scope}</code>
          {violation.phase !== phase && <span className="badge warn">from {violation.phase}</span>}
          <span className="muted">
            {counted(violation.failed, 'violation')} in {counted(violation.tests, 'test')}
          </span>
        </div>
      ))}
    </div>
  )
}
