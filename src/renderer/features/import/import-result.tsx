import type { ReactNode } from 'react'
import type { ImportReport } from '#shared/api/imports.ts'
import { counted } from '#shared/text/display.ts'
import { importSummary } from '#shared/text/import-summary.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { Button } from '../../ui/button.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'

export function ImportResult({
  report,
  onAnswer,
  onBack,
  onMore,
  onDone,
}: {
  report: ImportReport
  onAnswer(changedRows: 'replace' | 'add'): void
  onBack(): void
  onMore(): void
  onDone(): void
}): ReactNode {
  const { warnings, skipped, cancelled } = report
  const { asked = [], rejected = [] } = Object.groupBy(report.rejected, ({ remedy }) =>
    remedy?.code === 'replace-or-add' ? 'asked' : 'rejected',
  )
  const isEmpty = report.imported + report.joined + report.duplicates + report.replaced === 0
  if (asked.length > 0) {
    return (
      <>
        <h3>Is this a correction, or further attempts?</h3>
        {!isEmpty && <p>{importSummary({ ...report, rejected })}</p>}
        <PlacedMessages
          title="Differs"
          messages={asked.map(({ file, where, reason }) => [`${file}, ${where}`, reason])}
        />
        <p className="muted">
          A correction takes the place of the earlier rows. Further attempts are counted beside them.
        </p>
        <div className="row">
          <Button autoFocus onClick={onBack}>
            Back
          </Button>
          <span className="spacer" />
          <Button onClick={() => onAnswer('replace')}>Replace the earlier rows</Button>
          <Button onClick={() => onAnswer('add')}>Add as further attempts</Button>
        </div>
      </>
    )
  }
  return (
    <>
      <Notice tone={rejected.length > 0 || cancelled ? 'warn' : 'good'}>{importSummary(report)}</Notice>
      <PlacedMessages
        title="Rejected"
        messages={rejected.map(({ file, where, reason, remedy }) => [
          `${file}, ${where}`,
          inWindowWords({ message: reason, remedy }),
        ])}
      />
      <PlacedMessages
        title="Warnings"
        messages={warnings.map((warning) => [warning.file, inWindowWords(warning)])}
      />
      {skipped.length > 0 && (
        <p className="muted wrap">
          Skipped {counted(skipped.length, 'file')} of other kinds, such as {skipped[0]}.
        </p>
      )}
      <div className="row">
        <span className="spacer" />
        {(rejected.length > 0 || warnings.some(({ remedy }) => remedy)) && (
          <Button onClick={onBack}>Change options</Button>
        )}
        <Button onClick={onMore}>Import more</Button>
        <Button kind="primary" autoFocus onClick={onDone}>
          {isEmpty ? 'Close' : 'View the suite'}
        </Button>
      </div>
    </>
  )
}
