import { Menu } from '../../ui/menu.tsx'
import './audit.css'
import { Gavel } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { FACTOR_NAMES, FACTORS, FINDING_LABELS, type TaskAuditDetail } from '#shared/model/audit.ts'
import { showScore, showTime } from '#shared/text/display.ts'
import { useJobCall } from '../../client/jobs.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Worked } from '../../ui/worked.tsx'
import { DecideDialog, DossierDialog } from './audit-dialogs.tsx'
import { RankedTraces, Revision } from './audit-tables.tsx'

interface Props {
  suite: string
  audit: TaskAuditDetail
}

export function TaskAuditPane({
  suite,
  task,
  masked,
}: {
  suite: string
  task: string
  masked: boolean
}): ReactNode {
  const reveal = useAction('holdouts.reveal')
  return (
    <Worked query={useJobCall('audit.task', { suite, task })} label="Auditing the task">
      {(audit) => (
        <ScrollRegion label="Audit">
          <div className="page stack loose">
            <Verdict suite={suite} audit={audit} />
            <Factors audit={audit} />
            {audit.revision && <Revision suite={suite} task={task} revision={audit.revision} />}
            {audit.decisions.length > 0 && <Decisions audit={audit} />}
            {masked && (
              <p className="muted">
                A holdout's scopes and the reasons for decisions on it stay hidden until you{' '}
                <button type="button" className="link" onClick={() => reveal.mutate({ suite, task })}>
                  reveal it
                </button>
                , which is recorded as an exposure.
              </p>
            )}
            <Failure error={reveal.error} />
            {audit.traces.length > 0 && <RankedTraces traces={audit.traces} />}
          </div>
        </ScrollRegion>
      )}
    </Worked>
  )
}

function Verdict({ suite, audit }: Props): ReactNode {
  const [dialog, setDialog] = useState<'decide' | 'dossier' | null>(null)
  const props = { suite, audit, onClose: () => setDialog(null) }
  return (
    <div className="stack">
      <div className="row">
        <strong className="quality figure">{showScore(audit.quality)}</strong>
        <div className="spacer">
          <h2>{audit.verdict}</h2>
          <p className="muted">{audit.advice}</p>
        </div>
        <Button kind="primary" icon={Gavel} onClick={() => setDialog('decide')}>
          Decide
        </Button>
        <Menu label="Advanced" items={[['Sign a dossier', () => setDialog('dossier')]]} />
      </div>
      {audit.uncounted && <Notice>Left out of every score: {audit.uncounted}.</Notice>}
      {audit.findings.map(({ kind, message }) => (
        <Notice key={kind} tone={kind === 'broken-seal' ? 'bad' : 'warn'}>
          <strong>{FINDING_LABELS[kind]}.</strong> {message}
        </Notice>
      ))}
      {dialog === 'decide' && <DecideDialog {...props} />}
      {dialog === 'dossier' && <DossierDialog {...props} />}
    </div>
  )
}

function Factors({ audit }: Pick<Props, 'audit'>): ReactNode {
  return (
    <Card title="Factors" hint={audit.basis} flush>
      <table className="table">
        <thead>
          <tr>
            <th>Factor</th>
            <th className="figure">Weight</th>
            <th colSpan={2}>Score</th>
            <th>Reason</th>
          </tr>
        </thead>
        <tbody>
          {FACTOR_NAMES.map((name) => {
            const { score, weight, reason } = audit.factors[name]
            return (
              <tr key={name}>
                <th scope="row">{FACTORS[name].label}</th>
                <td className="figure muted">{weight}</td>
                {score === null ? (
                  <td colSpan={2} className="muted">
                    Unknown
                  </td>
                ) : (
                  <>
                    <td className="figure">{showScore(score)}</td>
                    <td>
                      <div className="factor-bar">
                        <div style={{ width: `${score}%` }} />
                      </div>
                    </td>
                  </>
                )}
                <td>{reason}</td>
              </tr>
            )
          })}
        </tbody>
      </table>
    </Card>
  )
}

function Decisions({ audit }: Pick<Props, 'audit'>): ReactNode {
  return (
    <Card title="Decisions">
      {audit.decisions.map(({ decision, reason, decider, version, createdAt }) => (
        <div key={createdAt + decision}>
          <span className="badge">{decision}</span>{' '}
          <span className="muted small">
            {decider}, {showTime(createdAt)}, at version {version}
          </span>
          {reason && <p className="verbatim">{reason}</p>}
        </div>
      ))}
    </Card>
  )
}
