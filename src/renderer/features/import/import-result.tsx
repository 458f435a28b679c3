import type { ReactNode } from 'react'
import type { ImportReport } from '#shared/api/imports.ts'
import { counted } from '#shared/display.ts'
import { importSummary } from '#shared/import-summary.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'

const LISTED = 200

export function ImportResult({
  report,
  onBack,
  onDone,
}: {
  report: ImportReport
  onBack(): void
  onDone(): void
}): ReactNode {
  const { rejected, warnings, skipped, cancelled } = report
  return (
    <>
      <Notice tone={rejected.length > 0 || cancelled ? 'warn' : 'good'}>{importSummary(report)}</Notice>
      <Findings
        title="Rejected"
        findings={rejected.map(({ file, where, reason }) => [`${file}, ${where}`, reason])}
      />
      <Findings title="Warnings" findings={warnings.map(({ file, message }) => [file, message])} />
      {skipped.length > 0 && (
        <p className="muted wrap">
          Skipped {counted(skipped.length, 'file')} of other kinds, such as {skipped[0]}.
        </p>
      )}
      <div className="row">
        <span className="spacer" />
        <Button onClick={onBack}>{rejected.length > 0 ? 'Change options' : 'Import more'}</Button>
        <Button kind="primary" autoFocus onClick={onDone}>
          View the suite
        </Button>
      </div>
    </>
  )
}

function Findings({
  title,
  findings,
}: {
  title: string
  findings: [place: string, message: string][]
}): ReactNode {
  if (findings.length === 0) return null
  return (
    <section className="stack tight">
      <h3>{title}</h3>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard */}
      <ul className="import-findings" tabIndex={0}>
        {findings.slice(0, LISTED).map(([place, message]) => (
          <li key={place + message}>
            <div className="muted small">{place}</div>
            {message}
          </li>
        ))}
        {findings.length > LISTED && (
          <li className="muted">And {findings.length - LISTED} more, which the command line lists.</li>
        )}
      </ul>
    </section>
  )
}
