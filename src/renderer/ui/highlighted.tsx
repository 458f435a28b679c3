import { type ReactNode, useEffect, useRef } from 'react'
import type { Span } from '#shared/model/ledger.ts'
import { LongText } from './long-text.tsx'

interface Props {
  text: string
  span: Span | undefined
  whole?: boolean
}

const SHOWN_AFTER = 50_000

/** An answer exactly as written, with the span that decided a check marked and scrolled to. */
export function Highlighted({ text, span, whole }: Props): ReactNode {
  const mark = useRef<HTMLElement>(null)
  useEffect(() => {
    if (span) mark.current?.scrollIntoView({ block: 'nearest' })
  }, [span])
  return (
    <LongText key={span?.end} text={text} whole={whole} limit={(span?.end ?? 0) * 70 + SHOWN_AFTER}>
      {(shown) => (
        <pre className="code">
          {span ? (
            <>
              {shown.slice(0, span.start)}
              <mark ref={mark}>{shown.slice(span.start, span.end)}</mark>
              {shown.slice(span.end)}
            </>
          ) : (
            shown
          )}
        </pre>
      )}
    </LongText>
  )
}
