import './import.css'
import { type ReactNode, useState } from 'react'
import type { PastImport } from '#shared/api/imports.ts'
import { counted, showCount, showTime } from '#shared/text/display.ts'
import { withdrawalSummary } from '#shared/text/import-summary.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/field.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Notice } from '../../ui/notice.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'
import { ShortTable } from '../teams/short-table.tsx'

export function PastImportsDialog({ suite, onClose }: { suite: string; onClose(): void }): ReactNode {
  const imports = useCall('imports.list', { suite })
  const [chosen, choose] = useState<PastImport | null>(null)
  if (chosen) return <WithdrawDialog suite={suite} past={chosen} onClose={() => choose(null)} />
  return (
    <Dialog
      title="Past imports"
      description="Withdrawing one leaves the suite as it would be without it. The same files can then be imported again."
      onClose={onClose}
    >
      <Loaded query={imports}>
        {(past) =>
          past.length === 0 ? (
            <p className="muted">Nothing has been imported into this suite.</p>
          ) : (
            <div className="past-imports">
              <ShortTable label="Imports" headers={['No.', 'When', 'From', 'Traces:', 'State:']} items={past}>
                {(each) => (
                  <tr key={each.import}>
                    <td>{each.import}</td>
                    <td>{showTime(each.createdAt)}</td>
                    <td className="wrap" title={each.file}>
                      {sourceOf(each)}
                      <div className="muted small">{each.formats.join(', ')}</div>
                    </td>
                    <td className="figure">{showCount(each.imported)}</td>
                    <td className="figure">
                      {each.withdrawnAt ? (
                        <span className="badge" title={each.reason ?? undefined}>
                          Withdrawn
                        </span>
                      ) : (
                        <Button onClick={() => choose(each)}>Withdraw…</Button>
                      )}
                    </td>
                  </tr>
                )}
              </ShortTable>
            </div>
          )
        }
      </Loaded>
    </Dialog>
  )
}

function sourceOf({ file, files }: PastImport): string {
  return `${file.split(/[\\/]/).slice(-2).join('/')}${files > 1 ? ` and ${counted(files - 1, 'other file')}` : ''}`
}

function WithdrawDialog({
  suite,
  past,
  onClose,
}: {
  suite: string
  past: PastImport
  onClose(): void
}): ReactNode {
  const [reason, setReason] = useState('')
  const [evenIfGraded, setEvenIfGraded] = useState(false)
  return (
    <JobDialog
      title="Withdraw this import"
      description={`What only ${sourceOf(past)} brought will no longer count. The chain records it, and it can't be undone.`}
      verb="Withdraw"
      method="imports.withdraw"
      input={{ suite, import: past.import, reason, evenIfGraded }}
      result={(withdrawn) => <Notice tone="good">{withdrawalSummary(withdrawn)}</Notice>}
      onClose={onClose}
    >
      <TextField label="Reason" required autoFocus value={reason} onChange={setReason} />
      <label className="row">
        <input
          type="checkbox"
          checked={evenIfGraded}
          onChange={({ target }) => setEvenIfGraded(target.checked)}
        />
        Even if its traces were graded or sent to a reviewer; that work goes with them
      </label>
    </JobDialog>
  )
}
