import { type ReactNode, useState } from 'react'
import { type JudgeShare, previewShare } from '#shared/model/judge-share.ts'
import { counted, showRate, showScore } from '#shared/text/display.ts'
import { Card } from '../../ui/card.tsx'

export function JudgeDial({ share: { judge, reviewer, dial } }: { share: JudgeShare }): ReactNode {
  const [moved, setMoved] = useState<number | null>(null)
  const share = moved ?? judge
  const actual = new Map(
    (dial.kind === 'on' ? previewShare(dial.models, judge) : []).map((each) => [each.model, each]),
  )
  return (
    <Card
      title="Judge share"
      hint={`Opinion holds ${showRate(judge + reviewer)} of the weight: ${showRate(judge)} a judge's, ${showRate(reviewer)} a reviewer's.`}
      action={
        moved !== null && (
          <button type="button" className="link" onClick={() => setMoved(null)}>
            Reset
          </button>
        )
      }
    >
      <div className="row">
        <input
          type="range"
          className="spacer"
          aria-label="Preview the judge's share"
          min={0}
          max={100}
          value={share}
          disabled={dial.kind === 'off'}
          onChange={(event) => setMoved(Number(event.target.value))}
        />
        <output className="figure" style={{ width: 52 }}>
          {showRate(share)}
        </output>
      </div>
      {dial.kind === 'off' ? (
        <p className="muted">The dial is off. {dial.reason}</p>
      ) : (
        <>
          <table className="table wrap" aria-label="Preview">
            <thead>
              <tr>
                <th>Model</th>
                {['Rank', 'Score', 'Preview rank', 'Preview score'].map((name) => (
                  <th key={name} className="figure">
                    {name}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {previewShare(dial.models, share).map(({ model, rank, score }) => (
                <tr key={model}>
                  <td>{model}</td>
                  <td className="figure muted">{actual.get(model)?.rank}</td>
                  <td className="figure muted">{showScore(actual.get(model)?.score ?? null)}</td>
                  <td className="figure">
                    <strong>{rank}</strong>
                  </td>
                  <td className="figure">
                    <strong>{showScore(score)}</strong>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
          <p className="muted small">
            This only previews, and stores nothing: weights that are tuned after the ranks are seen prove
            nothing.
            {dial.pending > 0 && ` Left out: ${counted(dial.pending, 'trace')} with an undecided check.`}
          </p>
        </>
      )}
    </Card>
  )
}
