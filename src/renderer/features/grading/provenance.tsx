import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/model/trace.ts'
import { STATUS_LABELS } from '#shared/model/trace.ts'
import { showCost, showCount, showDuration, showTime } from '#shared/text/display.ts'
import { Facts } from '../../ui/facts.tsx'
import { LongText } from '../../ui/long-text.tsx'

const NAMED_BY = { file: '', user: ' (named at import)', folder: " (its folder's name)" }
const METADATA_SHOWN = 200

export function Provenance({ trace }: { trace: TraceDetail }): ReactNode {
  const known = <Value,>(value: Value | null, show: (value: Value) => string): string | null =>
    value === null ? null : show(value)
  const metadata = Object.entries(trace.metadata)
  return (
    <section className="section stack">
      <h2>Where it came from</h2>
      <Facts
        facts={[
          ['Trace', <code key="id">{trace.traceId}</code>],
          ['Model', known(trace.model, (model) => model + NAMED_BY[trace.modelNamedBy ?? 'file'])],
          ['Model version', trace.modelVersion],
          ['Provider', trace.provider],
          ['Source', trace.source],
          ['Status', STATUS_LABELS[trace.status]],
          ['Ended with', trace.status === 'error' ? undefined : (trace.statusDetail ?? undefined)],
          ['Created', known(trace.createdAt, showTime)],
          ['Seed', trace.runSeed],
          ['Seal', trace.seal === null ? 'None' : `Suite version ${trace.seal}`],
          [
            'Scored with',
            trace.scoredWith
              ? `Task version ${trace.scoredWith.taskVersion}, suite version ${trace.scoredWith.suiteVersion}, Holdfast ${trace.scoredWith.holdfast}`
              : undefined,
          ],
          ['Epoch', trace.epoch ?? undefined],
          ['Time', known(trace.latencyMs, showDuration)],
          ['Cost', known(trace.costUsd, showCost)],
          ['Tokens in', known(trace.inputTokens, showCount)],
          ['Tokens out', known(trace.outputTokens, showCount)],
          ['Imported note', trace.reviewerNote ?? undefined],
        ]}
      />
      {trace.origins.map(
        ({ format, file, where, addedAt }) =>
          file && (
            <p key={`${file} ${where} ${addedAt}`} className="muted small wrap">
              Imported {showTime(addedAt)} as {format} from {file}
              {where !== 'whole file' && `, ${where}`}
            </p>
          ),
      )}
      {metadata.length > 0 && (
        <details>
          <summary className="muted">
            Other fields ({metadata.length > METADATA_SHOWN && `first ${METADATA_SHOWN} of `}
            {metadata.length})
          </summary>
          <Facts
            facts={metadata
              .slice(0, METADATA_SHOWN)
              .map(([name, value]) => [
                name,
                <LongText
                  key={name}
                  text={typeof value === 'string' ? value : JSON.stringify(value, null, 1)}
                  limit={200}
                />,
              ])}
          />
        </details>
      )}
    </section>
  )
}
