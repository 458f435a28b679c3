import { type ReactNode, useState } from 'react'
import type { CheckReport } from '#shared/api/vault.ts'
import { describeIntact } from '#shared/text/upkeep-summaries.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { Card } from '../../ui/card.tsx'
import { Form } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField } from '../../ui/path-field.tsx'

export function CheckSection(): ReactNode {
  const [brief, setBrief] = useState('')
  const check = useJob('vault.check')
  return (
    <Card title="Integrity">
      <p className="muted">
        Every change is on a hash chain. A check reads the whole vault and names the first broken link or
        altered row.
      </p>
      <Form onSubmit={() => check.mutate({ briefs: brief.trim() ? [brief.trim()] : [] })}>
        <PathField
          label="A brief that this vault signed (optional)"
          required={false}
          value={brief}
          onChange={setBrief}
          hint="A copy kept elsewhere shows whether the history was rewritten or cut short since."
        />
        {check.isPending ? (
          <JobProgress tracked={check.tracked} label="Checking" />
        ) : (
          <div>
            <Button type="submit">Check the vault</Button>
          </div>
        )}
      </Form>
      <Failure error={check.error} />
      {check.data && <CheckResult report={check.data} />}
    </Card>
  )
}

export function CheckResult({ report }: { report: CheckReport }): ReactNode {
  if (report.ok) return <Notice tone="good">{describeIntact(report)}</Notice>
  return <Notice tone="bad">{report.problems.map((problem) => problem.message).join('\n')}</Notice>
}
