import type { ReactNode } from 'react'
import type { FindingsReport } from '#shared/api/findings.ts'
import { counted, showCount } from '#shared/text/display.ts'
import { kindLabel } from '#shared/text/findings.ts'
import { showTraces } from '../../app/navigation.ts'
import { Card } from '../../ui/card.tsx'
import { Select } from '../../ui/field.tsx'

export function ContrastCard({
  report: { models, contrasts },
  onPair,
}: {
  report: FindingsReport
  onPair(pair: [string, string]): void
}): ReactNode {
  const [first] = contrasts
  if (!first) return null
  const { failer: a, passer: b } = first
  const nameOf = (model: string): string | undefined => models.find((each) => each.model === model)?.name
  const others = (taken: string): [string, string][] =>
    models.filter(({ model }) => model !== taken).map(({ model }) => [model, model])
  const choices = (
    <div className="row">
      <Select
        aria-label="First model"
        value={a}
        options={others(b)}
        onChange={(model) => onPair([model, b])}
      />
      <Select
        aria-label="Second model"
        value={b}
        options={others(a)}
        onChange={(model) => onPair([a, model])}
      />
    </div>
  )
  return (
    <Card title="What sets two apart" action={choices}>
      {contrasts.map(({ failer, passer, tasks, kinds }) => (
        <div key={failer} className="stack tight">
          <strong>
            {failer} failed {counted(tasks, 'task')} that {passer} passed
          </strong>
          {tasks > 0 && kinds.length === 0 && (
            <span className="muted">Nothing was found in those failures.</span>
          )}
          {kinds.map(({ kind, failures, passes }) => (
            <div key={kind}>
              <button
                type="button"
                className="link"
                onClick={() =>
                  showTraces({
                    model: nameOf(failer),
                    passedBy: nameOf(passer),
                    result: 'not-passed',
                    finding: kind,
                  })
                }
              >
                {kindLabel(kind)}
              </button>
              : {showCount(failures.found)} of {counted(failures.scanned, 'failure')}
              {passes.scanned > 0 &&
                `, against ${showCount(passes.found)} of ${counted(passes.scanned, 'pass', 'passes')}`}
            </div>
          ))}
        </div>
      ))}
    </Card>
  )
}
