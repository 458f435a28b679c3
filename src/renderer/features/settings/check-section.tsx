import type { ReactNode } from 'react'
import { counted } from '#shared/display.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'

export function CheckSection(): ReactNode {
  const check = useJob('vault.check')
  const report = check.data
  return (
    <Card title="Integrity">
      <p className="muted">
        Every change is on a hash chain. A check reads the whole vault and names the first broken link or
        altered row.
      </p>
      {check.isPending ? (
        <JobProgress tracked={check.tracked} label="Checking" />
      ) : (
        <div>
          <Button onClick={() => check.mutate({})}>Check the vault</Button>
        </div>
      )}
      <Failure error={check.error} />
      {report?.ok && (
        <Notice tone="good">
          The vault is intact: {counted(report.links, 'link')} on {counted(report.chains, 'chain')}.
        </Notice>
      )}
      {report?.ok === false && (
        <Notice tone="bad">{report.problems.map((problem) => problem.message).join('\n')}</Notice>
      )}
    </Card>
  )
}
