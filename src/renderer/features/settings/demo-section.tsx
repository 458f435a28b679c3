import type { ReactNode } from 'react'
import { openSuite } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure } from '../../ui/notice.tsx'
export function DemoSection(): ReactNode {
  const add = useJob('vault.addDemo')
  return (
    <Card title="Demo">
      <p className="muted">
        Four example suites, with the recorded attempts of scripted baselines. They stay apart from your own
        suites.
      </p>
      {add.isPending ? (
        <JobProgress tracked={add.tracked} label="Adding the demo" />
      ) : (
        <div>
          <Button onClick={() => add.mutate({}, { onSuccess: ({ suite }) => openSuite(suite) })}>
            Add the demo to this vault
          </Button>
        </div>
      )}
      <Failure error={add.error} />
    </Card>
  )
}
