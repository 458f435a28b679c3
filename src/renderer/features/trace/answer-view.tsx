import type { ReactNode } from 'react'
import type { LedgerRow } from '#shared/ledger.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { Highlighted } from '../../ui/highlighted.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { useEvidence } from './evidence-store.ts'

/** The row that the reviewer picked, else the first that lost points, which is what they came to see. */
export function useHighlightedRow(ledger: LedgerRow[]): LedgerRow | undefined {
  const check = useEvidence((state) => state.check)
  const spanned = ledger.filter((row) => row.span)
  return spanned.find((row) => row.check === check) ?? spanned.find((row) => row.earned === 0) ?? spanned[0]
}

export function AnswerView({ trace: { packet, output, ledger } }: { trace: TraceDetail }): ReactNode {
  const row = useHighlightedRow(ledger)
  return (
    <ScrollRegion label="Answer">
      <div className="page stack loose">
        {packet.prompt && (
          <div className="stack tight">
            <h2>Prompt</h2>
            <LongText text={packet.prompt.trim()} limit={700} />
          </div>
        )}
        <div className="stack tight">
          <h2>Answer</h2>
          <Highlighted text={output ?? ''} span={row?.span} />
          {row && (
            <p className="muted small wrap">The highlighted text decided this check: {row.description}</p>
          )}
        </div>
      </div>
    </ScrollRegion>
  )
}
