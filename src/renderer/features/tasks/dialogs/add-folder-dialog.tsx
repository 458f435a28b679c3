import { type ReactNode, useState } from 'react'
import { addedSummary } from '#shared/text/suite-summaries.ts'
import { openSuite } from '../../../app/navigation.ts'
import { Notice } from '../../../ui/notice.tsx'
import { PathField } from '../../../ui/path-field.tsx'
import { JobDialog } from '../../jobs/job-dialog.tsx'
import type { SuiteDialogProps } from './dialog-props.ts'

export function AddFolderDialog({ onClose }: Pick<SuiteDialogProps, 'onClose'>): ReactNode {
  const [path, setPath] = useState('')
  return (
    <JobDialog
      title="Add a suite folder"
      description="A folder with suite.yaml, and tasks in tasks/ID/task.yaml or tasks.jsonl. A changed task gets a new version; a mistake changes nothing."
      verb="Add"
      method="suites.add"
      input={{ path }}
      result={(added) => (
        <Notice tone={added.warnings.length > 0 ? 'warn' : 'good'}>
          {[addedSummary(added), ...added.warnings].join('\n')}
        </Notice>
      )}
      onClose={(added) => {
        onClose()
        if (added) openSuite(added.suite, { name: 'tasks' })
      }}
    >
      <PathField label="Suite folder" autoFocus value={path} onChange={setPath} />
    </JobDialog>
  )
}
