import './teams.css'
import { Users } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { Agreement } from '#shared/model/agreement.ts'
import { OUTCOME_LABELS, OUTCOMES } from '#shared/model/grade.ts'
import { showCoefficient, undefinedCaveat } from '#shared/text/agreement.ts'
import { showCount, showRate } from '#shared/text/display.ts'
import { go } from '../../app/navigation.ts'
import { useJobCall } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Worked } from '../../ui/worked.tsx'
import { ConfusionMatrix } from './confusion-matrix.tsx'
import { DisputesCard } from './disputes-card.tsx'
import { JudgeCard } from './judge-card.tsx'
import { ShortTable } from './short-table.tsx'

export function AgreementScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const measured = useJobCall('agreement.measure', { suite: suite.id })
  return (
    <div className="scroll">
      <h1 className="unseen">Agreement</h1>
      <Worked query={measured} label="Measuring agreement">
        {({ agreement, disputes, judges }) =>
          agreement.items + judges.length === 0 ? (
            <NothingShared />
          ) : (
            <div className="page stack loose">
              <Overall agreement={agreement} />
              {agreement.items > 0 && <Pairs agreement={agreement} />}
              {disputes.length > 0 && <DisputesCard suite={suite.id} disputes={disputes} />}
              {judges.map((judge) => (
                <JudgeCard key={judge.judge} calibration={judge} />
              ))}
            </div>
          )
        }
      </Worked>
    </div>
  )
}

function NothingShared(): ReactNode {
  const action = (
    <Button kind="primary" onClick={() => go({ name: 'packs' })}>
      Set up the team
    </Button>
  )
  return (
    <Empty icon={Users} title="No trace has two grades yet" action={action}>
      Build a queue with two reviewers for each trace and send each a pack, or import their grades from a
      table.
    </Empty>
  )
}

function Overall({ agreement }: { agreement: Agreement }): ReactNode {
  const { items, raw, alpha, reviewers } = agreement
  const figures = [
    ['Raw agreement', showRate(raw)],
    ["Krippendorff's alpha, nominal", showCoefficient(alpha.nominal)],
    ["Krippendorff's alpha, ordinal", showCoefficient(alpha.ordinal)],
    ['Traces with two or more grades', showCount(items)],
  ]
  const total = (field: 'grades' | 'blind' | 'unsigned'): string =>
    showCount(reviewers.reduce((sum, reviewer) => sum + reviewer[field], 0))
  return (
    <Card
      title="Between reviewers"
      hint="Kappa and alpha are 1 for full agreement, and 0 for no more than chance."
    >
      <dl className="coefficients">
        {figures.map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      <p className="muted">
        Grades: {total('grades')} in all, {total('blind')} blind, {total('unsigned')} unsigned.{' '}
        {undefinedCaveat(agreement)}
      </p>
    </Card>
  )
}

function Pairs({ agreement: { pairs } }: { agreement: Agreement }): ReactNode {
  const [chosen, setChosen] = useState(0)
  const pair = pairs[chosen] ?? pairs[0]
  return (
    <div className="team-columns">
      <Card title="Pairs" hint="On the traces that both graded." flush>
        <ShortTable
          label="Pairs"
          headers={['Reviewers', 'Traces:', 'Same outcome:', "Cohen's kappa:"]}
          items={pairs}
        >
          {(each, index) => (
            <tr key={`${each.a}\n${each.b}`} className="pair-row">
              <td className="wrap">
                <button
                  type="button"
                  className="link"
                  aria-pressed={each === pair}
                  onClick={() => setChosen(index)}
                >
                  {each.a} and {each.b}
                </button>
              </td>
              <td className="figure">{showCount(each.items)}</td>
              <td className="figure">{showRate(each.raw)}</td>
              <td className="figure">{showCoefficient(each.kappa)}</td>
            </tr>
          )}
        </ShortTable>
      </Card>
      {pair && (
        <Card title="Confusion matrix">
          <ConfusionMatrix
            rowsBy={pair.a}
            columnsBy={pair.b}
            labels={OUTCOMES.map((outcome) => OUTCOME_LABELS[outcome])}
            counts={pair.confusion}
          />
        </Card>
      )}
    </div>
  )
}
