import type { ReactNode } from 'react'
import type { Finding } from '#shared/model/finding.ts'
import type { Anchor } from '#shared/model/note.ts'
import { kindLabel, STATE_LABELS } from '#shared/text/findings.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Failure } from '../../ui/notice.tsx'

interface Props {
  findings: Finding[]
  onShow(anchor: Anchor): void
  refresh(): Promise<unknown>
}

export function FindingsSection({ findings, onShow, refresh }: Props): ReactNode {
  const decide = useAction('findings.decide')
  if (findings.length === 0) return null
  return (
    <section className="section stack" aria-label="Findings">
      <h2>Findings</h2>
      {findings.map(({ finding, kind, state, step, quote, cause }) => (
        <div key={finding} className="stack tight">
          <div className="row">
            <strong className="spacer">{kindLabel(kind)}</strong>
            {step !== null && (
              <button
                type="button"
                className="link small"
                onClick={() => onShow({ kind: 'step', step: step - 1 })}
              >
                Step {step}
              </button>
            )}
          </div>
          <p className="small">{cause}</p>
          {quote && <pre className="finding-quote">{quote}</pre>}
          <div className="row">
            {(['confirmed', 'dismissed'] as const).map((choice) => (
              <Button
                key={choice}
                aria-pressed={state === choice}
                onClick={() =>
                  decide.mutate(
                    { findings: [finding], state: state === choice ? 'open' : choice },
                    { onSuccess: refresh },
                  )
                }
              >
                {state === choice ? STATE_LABELS[choice] : choice === 'confirmed' ? 'Confirm' : 'Dismiss'}
              </Button>
            ))}
          </div>
        </div>
      ))}
      <Failure error={decide.error} />
    </section>
  )
}
