import type { ReactNode } from 'react'
import type { Input } from '#shared/api/index.ts'
import { divergenceOf, replaySummary } from '#shared/text/run-summaries.ts'
import { Notice } from '../../ui/notice.tsx'
import { PlacedMessages } from '../../ui/placed-messages.tsx'
import { JobDialog } from '../jobs/job-dialog.tsx'

export function ReplayDialog({ onClose, ...chosen }: Input<'runs.replay'> & { onClose(): void }): ReactNode {
  return (
    <JobDialog
      title={chosen.traceId ? 'Replay this trace' : "Replay this task's traces"}
      description="Feeds each recorded response back, and runs its tools, tests and checks again. An agent itself is not run. No network is used."
      verb="Replay"
      method="runs.replay"
      input={chosen}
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
          <PlacedMessages
            title="First divergences"
            messages={results
              .filter((each) => each.identical === false)
              .map((each) => [each.traceId, divergenceOf(each) ?? ''])}
          />
        </>
      )}
    />
  )
}
