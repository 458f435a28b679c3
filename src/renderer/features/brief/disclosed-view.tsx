import type { ReactNode } from 'react'
import type { Disclosed } from '#shared/api/briefs.ts'
import { traceHeadline } from '#shared/text/verification-summary.ts'
import { LedgerRows } from '../../ui/ledger-rows.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { TerminalText } from '../../ui/terminal-text.tsx'

const SHOWN_AT_FIRST = 2000

/** The verified answer to a challenge. */
export function DisclosedView({ disclosed }: { disclosed: Disclosed }): ReactNode {
  const { handle, task, prompt, traces, out } = disclosed
  return (
    <div className="stack">
      <h3 className="wrap">{handle === task ? task : `${handle} is ${task}`}</h3>
      {out && <p className="muted wrap">Unpacked to {out}</p>}
      <Passage title="Prompt" text={prompt} />
      {traces.map((trace) => (
        <details key={trace.digest} className="disclosed" open={traces.length === 1}>
          <summary className="wrap">{traceHeadline(trace)}</summary>
          <div className="stack">
            <div>
              <LedgerRows rows={trace.ledger} />
            </div>
            <Passage title="Output" text={trace.output} />
            <Passage title="Patch" text={trace.patch} />
            <Passage title="Test log" text={trace.log} />
          </div>
        </details>
      ))}
    </div>
  )
}

function Passage({ title, text }: { title: string; text: string | null }): ReactNode {
  if (!text) return null
  return (
    <div className="stack tight">
      <strong>{title}</strong>
      <LongText text={text} limit={SHOWN_AT_FIRST}>
        {(shown) => (
          <pre className="code verbatim">
            <TerminalText text={shown} />
          </pre>
        )}
      </LongText>
    </div>
  )
}
