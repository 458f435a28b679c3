import type { ReactNode } from 'react'
import type { Exchange, RecordedCall } from '#shared/model/calls.ts'
import { showDuration } from '#shared/text/display.ts'
import { usageSummary } from '#shared/text/run-summaries.ts'
import { Card } from '../../ui/card.tsx'
import { Facts } from '../../ui/facts.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { LongText } from '../../ui/long-text.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { useEvidencePart } from './pane/source.ts'

export function CallsView(): ReactNode {
  return (
    <Loaded query={useEvidencePart('calls')}>
      {(calls) => (
        <ScrollRegion label="Calls">
          <div className="page stack">
            {[...calls.entries()].map(([index, call]) => (
              <Call key={index} call={call} number={index + 1} />
            ))}
          </div>
        </ScrollRegion>
      )}
    </Loaded>
  )
}

function Call({
  call: { model, check, settings, exchanges, usage },
  number,
}: {
  call: RecordedCall
  number: number
}): ReactNode {
  return (
    <Card
      title={`${number}. ${model}`}
      hint={
        usage
          ? usageSummary(usage)
          : check === null
            ? 'The answer, with the settings that were sent'
            : `The judge, on ${check}`
      }
    >
      <Facts
        facts={Object.entries(settings).map(([name, value]) => [
          name,
          typeof value === 'string' ? value : JSON.stringify(value),
        ])}
      />
      {[...exchanges.entries()].map(([index, exchange]) => (
        <Attempt key={index} exchange={exchange} number={index + 1} />
      ))}
    </Card>
  )
}

function Attempt({
  exchange: { fault, latencyMs, retryDelayMs, url, request, response },
  number,
}: {
  exchange: Exchange
  number: number
}): ReactNode {
  const raw = (text: string): ReactNode => (
    <LongText text={text} limit={4000}>
      {(shown) => <pre className="code">{shown || 'Nothing'}</pre>}
    </LongText>
  )
  return (
    <details className="ledger-row">
      <summary>
        <strong>Attempt {number}:</strong>{' '}
        <span className={fault ? 'warn' : 'good'}>{fault ?? 'answered'}</span>{' '}
        <span className="muted">
          after {showDuration(latencyMs)}
          {retryDelayMs !== null && `; retried ${showDuration(retryDelayMs)} later`}
        </span>
      </summary>
      <div className="stack tight">
        <p className="muted small wrap">Request to {url}</p>
        {raw(request)}
        <p className="muted small">Response</p>
        {raw(response)}
      </div>
    </details>
  )
}
