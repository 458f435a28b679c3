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
        <Button onClick={onBack}>{rejected.length > 0 ? 'Change options' : 'Import more'}</Button>
        <Button kind="primary" autoFocus onClick={onDone}>
          View the suite
        </Button>
      </div>
    </>
  )
}
