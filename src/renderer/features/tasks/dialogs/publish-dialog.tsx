import type { ReactNode } from 'react'
import { counted } from '#shared/text/display.ts'
import { siteSummary } from '#shared/text/suite-summaries.ts'
import { Notice } from '../../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../../ui/path-field.tsx'
import { JobDialog } from '../../jobs/job-dialog.tsx'
import type { SuiteDialogProps } from './dialog-props.ts'

export function PublishDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const [out, setOut] = useChosenPath(`site-${suite.id}`)
  return (
    <JobDialog
      title="Publish the public tasks"
      description={`Writes a static site with ${counted(suite.tasks - suite.holdouts, 'public task')}, their traces, and the notes marked for the buyer. Each holdout appears only as a handle: a code in place of its name.`}
      verb="Publish"
      method="suites.publish"
      input={{ suite: suite.id, out }}
      onClose={onClose}
      result={(site) => (
        <Notice tone={site.withheld.length > 0 ? 'warn' : 'good'}>{siteSummary(site)}</Notice>
      )}
    >
      <PathField label="Folder for the site" value={out} onChange={setOut} />
    </JobDialog>
  )
}
