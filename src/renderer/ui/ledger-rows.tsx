import { Check, CircleDashed, Highlighter, Minus, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { DECIDER_LABELS, isOverridden, type LedgerRow } from '#shared/model/ledger.ts'
import { showScore } from '#shared/text/display.ts'
import { describeOriginal } from '#shared/text/review.ts'
import { LongText } from './long-text.tsx'

interface Props {
  rows: LedgerRow[]
  /** The check whose span is highlighted. */
  chosen?: string
  onChoose?(check: string): void
  actions?(row: LedgerRow): ReactNode
}

export function LedgerRows({ rows, chosen, onChoose, actions }: Props): ReactNode {
  return rows.map((row) => (
    <div key={row.check} className="ledger-row stack tight" aria-current={row.check === chosen || undefined}>
      <div className="row top">
        <Sign row={row} />
        <strong className="wrap spacer">{row.description ?? row.check}</strong>
        <span className="figure">
          {row.earned === null ? (row.fault ? 'Fault' : 'Pending') : showScore(row.earned)}{' '}
          <span className="muted">/ {showScore(row.weight)}</span>
        </span>
      </div>
      {row.evidence && (
        <div className="muted small">
          <LongText text={row.evidence} limit={280} />
        </div>
      )}
      {isOverridden(row) && (
        <div className="muted small overridden">
          <LongText text={describeOriginal(row)} limit={280} />
        </div>
      )}
      <div className="row wrapping">
        <span className="badge">
          <span className="clip">
            {DECIDER_LABELS[row.decidedBy]}
            {row.decider && `: ${row.decider}`}
          </span>
        </span>
        {row.component && (
          <span className="badge">
            <span className="clip">{row.component}</span>
          </span>
        )}
        <span className="spacer" />
        {row.span && onChoose && (
          <button
            type="button"
            className="link small choice"
            aria-label={`Show the evidence for ${row.check}`}
            onClick={() => onChoose(row.check)}
          >
            <Highlighter />
            Show
          </button>
        )}
        {actions?.(row)}
      </div>
    </div>
  ))
}

function Sign({ row: { earned, weight, fault } }: { row: LedgerRow }): ReactNode {
  if (fault) return <TriangleAlert className="warn" />
  if (earned === null) return <CircleDashed className="muted" />
  return earned === 0 ? (
    <X className="bad" />
  ) : earned < weight ? (
    <Minus className="warn" />
  ) : (
    <Check className="good" />
  )
}
