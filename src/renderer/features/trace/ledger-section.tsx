import type { ReactNode } from 'react'
import { showScore, showTime } from '#shared/display.ts'
import type { Decider, LedgerRow } from '#shared/ledger.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { LongText } from '../../ui/long-text.tsx'
import { Notice } from '../../ui/notice.tsx'

const DECIDERS: Record<Decider, string> = {
  rule: 'Rule',
  judge: 'Judge',
  reviewer: 'Reviewer',
  import: 'Imported',
}

export function LedgerSection({ trace }: { trace: TraceDetail }): ReactNode {
  return (
    <section className="section stack" aria-label="Ledger">
      <div className="row">
        <h2 className="spacer">Ledger</h2>
        {trace.score !== null && <strong className="figure">{showScore(trace.score)} of 100</strong>}
        {trace.scoreRange && (
          <strong className="figure">{trace.scoreRange.map(showScore).join(' to ')}, pending</strong>
        )}
      </div>
      {trace.status === 'error' ? (
        <Notice tone="warn">
          This attempt ended in an infrastructure error, so it has no score and doesn't count against the
          model.
          {trace.statusDetail && <LongText text={trace.statusDetail} limit={300} />}
        </Notice>
      ) : (
        trace.ledger.length === 0 && (
          <p className="muted">Nothing has scored this trace, so it is left out of the leaderboard.</p>
        )
      )}
      <Rows rows={trace.ledger} />
      {[...trace.earlierLedgers.entries()].reverse().map(([index, { addedAt, score, rows }]) => (
        <details key={index}>
          <summary className="muted">
            Earlier ledger: {score === null ? 'pending' : showScore(score)}, {showTime(addedAt)}
          </summary>
          <div className="stack tight">
            <Rows rows={rows} />
          </div>
        </details>
      ))}
    </section>
  )
}

function Rows({ rows }: { rows: LedgerRow[] }): ReactNode {
  return rows.map((row) => (
    <div key={row.check} className="ledger-row stack tight">
      <div className="row">
        <strong className="clip" title={row.check}>
          {row.check}
        </strong>
        <span className="badge">{DECIDERS[row.decidedBy]}</span>
        <span className="spacer" />
        <span className="figure">
          {row.earned === null ? 'Pending' : showScore(row.earned)}{' '}
          <span className="muted">/ {showScore(row.weight)}</span>
        </span>
      </div>
      <div className="muted small">
        <LongText text={row.evidence} limit={240} />
      </div>
    </div>
  ))
}
