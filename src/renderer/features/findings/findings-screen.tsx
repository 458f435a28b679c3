import './findings.css'
import { ScanSearch } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FindingsReport } from '#shared/api/findings.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { Question } from '#shared/model/finding.ts'
import { counted, showCount, showInterval } from '#shared/text/display.ts'
import { basisOf, kindLabel } from '#shared/text/findings.ts'
import { showTraces } from '../../app/navigation.ts'
import { useJob, useJobCall } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Empty } from '../../ui/empty.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Worked } from '../../ui/worked.tsx'
import { ContrastCard } from './contrast-card.tsx'
import { QuestionDialog } from './question-dialog.tsx'
import { RateCell } from './rate-cell.tsx'

export function FindingsScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const [pair, setPair] = useState<[string, string]>()
  const [question, setQuestion] = useState<Question | null>(null)
  const query = useJobCall('findings.report', { suite: suite.id, pair })
  const ask = <Button onClick={() => setQuestion({ kind: '', text: '' })}>Ask a question</Button>
  return (
    <>
      <Worked query={query} label="Scanning traces">
        {(report) =>
          report.rates.length + report.reasons.length === 0 ? (
            <Empty icon={ScanSearch} title="No trace has been scanned" action={ask}>
              The rules read an agent's commands and patch, and these traces have none. A model can answer a
              question of yours about any trace.
            </Empty>
          ) : (
            <ScrollRegion label="Findings">
              <div className="page stack loose">
                <h1 className="unseen">Findings</h1>
                <Card
                  title="What the models did"
                  hint="The share of scanned traces, with its 95% interval"
                  action={ask}
                  flush
                >
                  <Rates suite={suite.id} report={report} onAsk={setQuestion} />
                </Card>
                <ContrastCard report={report} onPair={setPair} />
                {report.reasons.length > 0 && (
                  <Card title="Reviewers' failure reasons" hint="The share of each model's traces" flush>
                    <Reasons report={report} />
                  </Card>
                )}
              </div>
            </ScrollRegion>
          )
        }
      </Worked>
      {question && <QuestionDialog suite={suite.id} initial={question} onClose={() => setQuestion(null)} />}
    </>
  )
}

type Models = FindingsReport['models']

function ByModel({
  label,
  models,
  children,
}: {
  label: string
  models: Models
  children: ReactNode
}): ReactNode {
  return (
    <div className="scroll">
      <table className="table findings-table" style={{ minWidth: 240 + 160 * models.length }}>
        <thead>
          <tr>
            <th>{label}</th>
            {models.map(({ model }) => (
              <th key={model} className="clip" title={model}>
                {model}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </div>
  )
}

function Rates({
  suite,
  report,
  onAsk,
}: {
  suite: string
  report: FindingsReport
  onAsk(question: Question): void
}): ReactNode {
  const draw = useJob('findings.sample')
  const models = report.models.filter(({ model }) => report.rates.some((each) => each.model === model))
  return (
    <>
      <Failure error={draw.error} />
      <ByModel label="Kind" models={models}>
        {[...Map.groupBy(report.rates, ({ kind }) => kind)].map(([kind, rates]) => {
          const awaiting = report.awaiting.find((each) => each.kind === kind)?.traces
          const question = report.questions.find((each) => each.kind === kind)
          const review = (): void => showTraces({ sampledFor: kind })
          return (
            <tr key={kind}>
              <td>
                <div title={question?.text}>{kindLabel(kind)}</div>
                <div className="row small">
                  <button
                    type="button"
                    className="link"
                    onClick={() =>
                      awaiting ? review() : draw.mutate({ suite, kind }, { onSuccess: review })
                    }
                  >
                    {awaiting ? `${counted(awaiting, 'trace')} to review` : 'Review a sample'}
                  </button>
                  {question && (
                    <button type="button" className="link" onClick={() => onAsk(question)}>
                      Ask again
                    </button>
                  )}
                </div>
              </td>
              {models.map(({ model, name }) => {
                const own = rates.find((each) => each.model === model)
                if (!own)
                  return (
                    <td key={model} className="muted small">
                      Not scanned
                    </td>
                  )
                const standing = own.flagged - own.dismissed + own.added
                return (
                  <td key={model}>
                    <RateCell
                      {...own}
                      detail={`${showCount(standing)} of ${showCount(own.scanned)}`}
                      about={`${kindLabel(kind)}, ${model}: ${showInterval(own.interval)}`}
                      onOpen={standing > 0 ? () => showTraces({ model: name, finding: kind }) : undefined}
                    />
                    {(own.corrected || standing > 0) && <span className="muted small">{basisOf(own)}</span>}
                  </td>
                )
              })}
            </tr>
          )
        })}
      </ByModel>
    </>
  )
}

function Reasons({ report: { models, reasons } }: { report: FindingsReport }): ReactNode {
  return (
    <ByModel label="Reason" models={models}>
      {[...Map.groupBy(reasons, ({ reason }) => reason)].map(([reason, given]) => (
        <tr key={reason}>
          <td>{reason}</td>
          {models.map(({ model, name, traces }) => {
            const count = given.find((each) => each.model === model)?.traces ?? 0
            return (
              <td key={model}>
                <RateCell
                  rate={(100 * count) / Math.max(1, traces)}
                  detail={`${showCount(count)} of ${showCount(traces)}`}
                  about={`${reason}, ${model}`}
                  onOpen={count > 0 ? () => showTraces({ model: name, failureReason: reason }) : undefined}
                />
              </td>
            )
          })}
        </tr>
      ))}
    </ByModel>
  )
}
