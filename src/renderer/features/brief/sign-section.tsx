import { FileSignature } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { BriefPreview } from '#shared/api/briefs.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { useJob } from '../../client/jobs.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Form } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Failure, Notice } from '../../ui/notice.tsx'
import { PathField, useSuggestedPath } from '../../ui/path-field.tsx'

export function SignSection({
  suite,
  preview,
}: {
  suite: SuiteSummary
  preview: BriefPreview | undefined
}): ReactNode {
  const suggested = useSuggestedPath(`brief-${suite.id}-${new Date().toISOString().slice(0, 10)}`)
  const [typed, setOut] = useState<string | null>(null)
  const out = typed ?? suggested
  const issue = useJob('briefs.issue')
  return (
    <Form className="section stack" onSubmit={() => issue.mutate({ suite: suite.id, out })}>
      <h2>Sign this brief</h2>
      <p className="muted">
        The buyer gets the page on the left, its evidence and your signature. Internal notes stay in the
        vault.
      </p>
      {preview?.kind === 'ready' && suite.holdouts > 0 && (
        <Notice tone="good">No passage matches a holdout.</Notice>
      )}
      <PathField label="Save to folder" value={out} onChange={setOut} />
      {issue.isPending ? (
        <JobProgress tracked={issue.tracked} label="Signing" />
      ) : (
        <Button type="submit" kind="primary" icon={FileSignature} disabled={preview?.kind !== 'ready'}>
          Sign and save
        </Button>
      )}
      <Failure error={issue.error} />
      {issue.data && (
        <>
          <Notice tone="good">Signed and saved to {issue.data.out}</Notice>
          <p className="muted">Give the buyer your fingerprint by another route than the brief:</p>
          <div className="code row">
            <code className="wrap spacer">{issue.data.fingerprint}</code>
            <CopyButton text={issue.data.fingerprint} what="the fingerprint" />
          </div>
        </>
      )}
    </Form>
  )
}
