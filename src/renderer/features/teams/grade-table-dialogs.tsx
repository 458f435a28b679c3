import { type ReactNode, useState } from 'react'
import { gradesExportSummary, gradesImportSummary } from '#shared/text/team-summaries.ts'
import { inWindowWords } from '../../client/remedies.ts'
import { TextField } from '../../ui/field.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { SheetField } from '../import/option-fields.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { useDestination } from './destination.tsx'
import type { PackDialogProps } from './pack-dialogs.tsx'

export function ImportGradesDialog({ suite, onClose }: PackDialogProps): ReactNode {
  const [file, setFile] = useState('')
  const [sheet, setSheet] = useState('')
  return (
    <JobDialog
      title="Import grades"
      description="No key vouches for a table, so its grades are marked unsigned."
      verb="Import"
      method="grades.import"
      input={{ suite, file, sheet: sheet.trim() || undefined }}
      result={(report) => (
        <>
          <Notice tone={report.rejected.length > 0 || report.cancelled ? 'warn' : 'good'}>
            {gradesImportSummary(report)}
          </Notice>
          <PlacedMessages
            title="Rejected"
            messages={report.rejected.map(({ where, reason, remedy }) => [
              where,
              inWindowWords({ message: reason, remedy }),
            ])}
          />
          <PlacedMessages
            title="Warnings"
            messages={report.warnings.map((warning) => [warning.file, inWindowWords(warning)])}
          />
        </>
      )}
      onClose={onClose}
    >
      <PathField
        label="File"
        hint="A table or workbook with the columns Trace id, Reviewer, Outcome and, if you like, Note."
        kind="files"
        autoFocus
        value={file}
        onChange={setFile}
      />
      <SheetField value={sheet} onChange={setSheet} />
    </JobDialog>
  )
}

export function ExportGradesDialog({ suite, onClose }: PackDialogProps): ReactNode {
  const [to, setTo] = useState('')
  const { out, field } = useDestination()
  return (
    <JobDialog
      title="Export grades"
      description="Writes the suite's current grades and their notes to a CSV file, which is not encrypted."
      verb="Export"
      method="grades.export"
      input={{ suite, out, to: to.trim() || undefined }}
      result={(written) => <Notice tone="good">{gradesExportSummary(written)}</Notice>}
      onClose={onClose}
    >
      {field}
      <TextField
        label="Recipient"
        hint="Notes on holdouts are left out unless you name one. Each holdout is then recorded as exposed to them."
        value={to}
        onChange={setTo}
      />
    </JobDialog>
  )
}
