import { type ReactNode, useState } from 'react'
import { counted } from '#shared/text/display.ts'
import { scanSummary } from '#shared/text/suite-summaries.ts'
import { useCall } from '../../../client/queries.ts'
import { Dialog } from '../../../ui/dialog.tsx'
import { Facts } from '../../../ui/facts.tsx'
import { Loaded } from '../../../ui/loaded.tsx'
import { Notice } from '../../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../../ui/path-field.tsx'
import { PlacedMessages } from '../../../ui/placed-messages.tsx'
import { JobDialog } from '../../jobs/job-dialog.tsx'
import type { SuiteDialogProps } from './dialog-props.ts'

export function SealDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const [out, setOut] = useChosenPath(`${suite.id}-${suite.version.replace(/[^\w.-]/g, '-')}.seal.json`)
  const [wasSealed] = useState(Boolean(suite.seal))
  const description = wasSealed
    ? 'This version is already sealed. Its seal can be written out again.'
    : `Signs a commitment to these ${counted(suite.tasks, 'task')} that shows nothing of them. After this, any change to a task or the rubric needs a new version.`
  return (
    <JobDialog
      title={`Seal version ${suite.version}`}
      description={description}
      verb={wasSealed ? 'Write the file' : 'Seal'}
      method="suites.seal"
      input={{ suite: suite.id, out }}
      onClose={onClose}
      result={(seal) => (
        <>
          <Notice tone="good">Sealed. Send {seal.out} to the buyer before any run.</Notice>
          <Facts
            facts={[
              ['Tasks', seal.tasks],
              ['Root hash', <code key="root">{seal.root}</code>],
              ['Signer', <code key="signer">{seal.fingerprint}</code>],
            ]}
          />
        </>
      )}
    >
      <PathField kind="new" label="Save the seal as" value={out} onChange={setOut} />
    </JobDialog>
  )
}

export function ScanDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  const [path, setPath] = useState('')
  return (
    <JobDialog
      title="Look for the tasks in outside text"
      description="Looks for this suite's prompts, tests and canaries in a folder, such as a crawl or a vendor's published examples."
      verb="Scan"
      method="suites.scan"
      input={{ suite: suite.id, path }}
      onClose={onClose}
      result={(report) => (
        <>
          <Notice tone={report.found.some((each) => each.split === 'holdout') ? 'bad' : 'good'}>
            {scanSummary(report)}
          </Notice>
          <PlacedMessages
            title="Found"
            messages={report.found.map(({ task, split, secret, file }) => [
              file,
              `The ${secret} of ${task} (${split})`,
            ])}
          />
        </>
      )}
    >
      <PathField label="Folder to scan" autoFocus value={path} onChange={setPath} />
    </JobDialog>
  )
}

export function ExposuresDialog({ suite, onClose }: SuiteDialogProps): ReactNode {
  return (
    <Dialog
      title="Exposures"
      description="Who has seen which of this suite's holdouts. Each task's page has the dates."
      onClose={onClose}
    >
      <Loaded query={useCall('holdouts.exposures', { suite: suite.id }, { fresh: true })}>
        {(exposures) =>
          exposures.length === 0 ? (
            <Notice tone="good">No holdout has been exposed.</Notice>
          ) : (
            [...Map.groupBy(exposures, (exposure) => exposure.recipient)].map(([recipient, own]) => (
              <PlacedMessages
                key={recipient}
                title={recipient}
                messages={own.map(({ task, reason, count }) => [
                  `${reason}, ${counted(count, 'time')}`,
                  task,
                ])}
              />
            ))
          )
        }
      </Loaded>
    </Dialog>
  )
}
