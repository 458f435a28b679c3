import type { ReactNode } from 'react'
import { divergenceOf, replaySummary } from '#shared/run-summaries.ts'
import { Findings } from '../../ui/findings.tsx'
import { Notice } from '../../ui/notice.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

export function ReplayDialog({
  suite,
  task,
  onClose,
}: {
  suite: string
  task: string
  onClose(): void
}): ReactNode {
  return (
    <JobDialog
      title="Replay this task's traces"
      description="Feeds each recorded response back and scores it again. No network is used."
      verb="Replay"
      method="runs.replay"
      input={{ suite, task }}
      onClose={onClose}
      result={(results) => (
        <>
          <Notice
            tone={
              results.some((each) => each.identical === false)
                ? 'bad'
                : results.some((each) => each.identical)
                  ? 'good'
                  : 'info'
            }
          >
            {replaySummary(results)}
          </Notice>
          <Findings
            title="First divergences"
            findings={results
              .filter((each) => each.identical === false)
              .map((each) => [each.traceId, divergenceOf(each) ?? ''])}
          />
        </>
      )}
    />
  )
}
