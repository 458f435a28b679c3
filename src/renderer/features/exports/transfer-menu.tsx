import { type ReactNode, useState } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import type { TraceFilter } from '#shared/api/traces.ts'
import { openSuiteDialog } from '../../app/navigation.ts'
import { useAction } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Dialog } from '../../ui/dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Failure } from '../../ui/notice.tsx'
import { PastImportsDialog } from '../import/past-imports-dialog.tsx'
import { ExportDialog } from './export-dialog.tsx'

/** The ways in and out of a suite, beside the Import button that every screen has. */
export function TransferMenu({ summary, filter }: { summary: SuiteSummary; filter: TraceFilter }): ReactNode {
  const { id: suite, tasks, traces } = summary
  const [open, setOpen] = useState<'export' | 'imports' | 'delete' | null>(null)
  const close = (): void => setOpen(null)
  return (
    <>
      <Menu
        label="Data"
        items={[
          ['Export…', () => setOpen('export')],
          ['Add a task list…', () => openSuiteDialog('list')],
          ['Past imports…', () => setOpen('imports')],
          ...(tasks + traces === 0
            ? [['Delete this empty suite…', () => setOpen('delete')] as [string, () => void]]
            : []),
        ]}
      />
      {open === 'export' && <ExportDialog suite={suite} filter={filter} onClose={close} />}
      {open === 'imports' && <PastImportsDialog suite={suite} onClose={close} />}
      {open === 'delete' && <DeleteSuiteDialog suite={suite} onClose={close} />}
    </>
  )
}

function DeleteSuiteDialog({ suite, onClose }: { suite: string; onClose(): void }): ReactNode {
  const deletion = useAction('suites.delete')
  return (
    <Dialog
      title="Delete this suite"
      description={`${suite} has no tasks and no traces. Its title and rubric go with it.`}
      onClose={onClose}
    >
      <Failure error={deletion.error} />
      <div className="row end">
        <Button autoFocus onClick={onClose}>
          Keep it
        </Button>
        <Button kind="primary" onClick={() => deletion.mutateAsync({ suite }).then(onClose, () => {})}>
          Delete
        </Button>
      </div>
    </Dialog>
  )
}
