import type { ReactNode } from 'react'
import { showScore, showTime } from '#shared/display.ts'
import { awaitsReviewer, type LedgerRow } from '#shared/ledger.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { LedgerRows } from '../../ui/ledger-rows.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { useHighlightedRow } from './answer-view.tsx'
import { highlight } from './evidence-store.ts'

export function LedgerSection({ trace }: { trace: TraceDetail }): ReactNode {
  const highlighted = useHighlightedRow(trace.ledger)
  const decide = useAction('traces.decide')
  const marks = (row: LedgerRow): ReactNode =>
    !trace.masked &&
    awaitsReviewer(row) &&
    [true, false].map((met) => (
      <Button
        key={String(met)}
        aria-pressed={row.earned === (met ? row.weight : 0)}
        onClick={() => decide.mutate({ traceId: trace.traceId, check: row.check, met })}
      >
        {met ? 'Met' : 'Not met'}
      </Button>
    ))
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
      <LedgerRows rows={trace.ledger} chosen={highlighted?.check} onChoose={highlight} actions={marks} />
      <Failure error={decide.error} />
      {[...trace.earlierLedgers.entries()].reverse().map(([index, { addedAt, score, rows }]) => (
        <details key={index}>
          <summary className="muted">
            Earlier ledger: {score === null ? 'pending' : showScore(score)}, {showTime(addedAt)}
          </summary>
          <div className="stack tight">
            <LedgerRows rows={rows} />
          </div>
        </details>
      ))}
    </section>
  )
}
