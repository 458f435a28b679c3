import { type ReactNode, useState } from 'react'
import type { Mark } from '#shared/model/grade.ts'
import { awaitsReviewer, isOverridden, type LedgerRow } from '#shared/model/ledger.ts'
import type { TraceDetail } from '#shared/model/trace.ts'
import { explainCount } from '#shared/text/counting.ts'
import { showScore, showTime } from '#shared/text/display.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Term } from '../../ui/glossary.tsx'
import { LedgerRows } from '../../ui/ledger-rows.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { useHighlightedRow } from '../evidence/answer-view.tsx'
import { highlight } from '../evidence/pane/store.ts'
import { OverrideDialog } from './override-dialog.tsx'

interface Props {
  trace: TraceDetail
  /** At the desk, an override is a mark of the grade, so that it is saved and travels with it. */
  onMark?(mark: Mark): void
}

export function LedgerSection({ trace, onMark }: Props): ReactNode {
  const { traceId } = trace
  const explanation = explainCount(trace)
  const highlighted = useHighlightedRow(trace.ledger)
  const decide = useAction('traces.decide')
  const override = useAction('traces.override')
  const [overriding, setOverriding] = useState<LedgerRow | null>(null)
  const close = (): void => setOverriding(null)
  const marks = (row: LedgerRow): ReactNode => {
    // Of a trace that came in a pack, only what is part of a grade goes back.
    if (trace.masked || (!onMark && trace.origins.some(({ format }) => format === 'pack'))) return null
    if (awaitsReviewer(row)) {
      return (
        !onMark &&
        [true, false].map((met) => (
          <Button
            key={String(met)}
            aria-pressed={row.earned === (met ? row.weight : 0)}
            onClick={() => decide.mutate({ traceId, check: row.check, met })}
          >
            {met ? 'Met' : 'Not met'}
          </Button>
        ))
      )
    }
    const isRestorable = isOverridden(row) && !onMark
    return (
      <button
        type="button"
        className="link small"
        aria-label={`${isRestorable ? 'Restore' : 'Override'} ${row.check}`}
        onClick={() =>
          isRestorable ? override.mutate({ traceId, check: row.check, met: null }) : setOverriding(row)
        }
      >
        {isRestorable ? 'Restore' : 'Override'}
      </button>
    )
  }
  const submitOverride = (mark: Mark): void => {
    if (onMark) {
      onMark({ ...mark, override: true })
      close()
    } else override.mutate({ traceId, ...mark }, { onSuccess: close })
  }
  return (
    <section className="section stack" aria-label="Ledger">
      <div className="row">
        <h2 className="spacer">
          <Term of="ledger">Ledger</Term>
        </h2>
        {trace.score !== null && <strong className="figure">{showScore(trace.score)} of 100</strong>}
        {trace.scoreRange && (
          <strong className="figure">{trace.scoreRange.map(showScore).join(' to ')}, pending</strong>
        )}
      </div>
      {explanation && (
        <Notice tone={trace.counted.countedAs === 'fault' ? 'warn' : 'info'}>
          {explanation}
          {trace.ledger.length === 0 && trace.statusDetail && (
            <LongText text={trace.statusDetail} limit={300} />
          )}
        </Notice>
      )}
      <LedgerRows rows={trace.ledger} chosen={highlighted?.check} onChoose={highlight} actions={marks} />
      <Failure error={decide.error ?? override.error} />
      {overriding && (
        <OverrideDialog
          row={overriding}
          error={override.error}
          onOverride={(decision) => submitOverride({ check: overriding.check, ...decision })}
          onClose={close}
        />
      )}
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
