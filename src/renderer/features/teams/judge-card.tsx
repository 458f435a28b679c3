import type { ReactNode } from 'react'
import type { Calibration } from '#shared/model/agreement.ts'
import { calibrationCaveats, calibrationSummary, correctionOf } from '#shared/text/agreement.ts'
import { go } from '../../app/navigation.ts'
import { Card } from '../../ui/card.tsx'
import { ConfusionMatrix } from './confusion-matrix.tsx'
import { ShortTable } from './short-table.tsx'

export function JudgeCard({ calibration }: { calibration: Calibration }): ReactNode {
  const { judge, confusion, errors } = calibration
  return (
    <Card title={`Judge calibration: ${judge}`} hint="Compared with the reviewers' grades." flush>
      <div className="section team-columns">
        <div className="stack">
          <p>{calibrationSummary(calibration)}</p>
          {calibrationCaveats(calibration).map((caveat) => (
            <p key={caveat} className="muted">
              {caveat}
            </p>
          ))}
        </div>
        <ConfusionMatrix
          rowsBy="the reviewers"
          columnsBy="the judge"
          labels={['Met', 'Not met']}
          counts={confusion}
        />
      </div>
      {errors.length > 0 && (
        <ShortTable
          label={`Where ${judge} erred`}
          headers={['Where it erred', 'Check', 'The judge said', 'The reviewers']}
          items={errors}
        >
          {(error) => (
            <tr key={`${error.traceId}\n${error.check}`}>
              <td className="wrap">
                <button
                  type="button"
                  className="link"
                  onClick={() => go({ name: 'trace', traceId: error.traceId })}
                >
                  {error.task}
                </button>
              </td>
              <td className="wrap">{error.check}</td>
              <td>{error.judgeSaidMet ? 'Met' : 'Not met'}</td>
              <td className="wrap">{correctionOf(error)}</td>
            </tr>
          )}
        </ShortTable>
      )}
    </Card>
  )
}
