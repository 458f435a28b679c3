import { FileSignature } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { BriefDraft, BriefPreview, Corrects } from '#shared/api/briefs.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { counted } from '#shared/text/display.ts'
import { showTraces } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Form } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { FailureOrLeaks } from '../holdouts/leaks.tsx'

const UNSCORED = { result: 'unscored' } as const

export function SignSection({
  suite,
  only,
  preview,
  draft,
  corrects,
  anonymous,
  onAnonymous,
}: {
  suite: SuiteSummary
  only: Selection | undefined
  preview: BriefPreview | undefined
  draft: BriefDraft
  corrects: Corrects | undefined
  anonymous: boolean
  onAnonymous(anonymous: boolean): void
}): ReactNode {
  const [out, setOut] = useChosenPath(
    `brief-${anonymous ? '' : `${suite.id}-`}${new Date().toISOString().slice(0, 10)}${anonymous ? '-anonymous' : ''}${corrects ? `-corrects-${corrects.number}` : ''}`,
  )
  const [pdf, setPdf] = useState(false)
  const unscored = useCall('traces.count', { suite: suite.id, filter: UNSCORED }).data ?? 0
  const issue = useJob('briefs.issue')
  return (
    <Form
      className="section stack"
      onSubmit={() => issue.mutate({ suite: suite.id, only, out, draft, anonymous, pdf, corrects })}
    >
      <h2>Sign this brief</h2>
      <p className="muted">
        {anonymous
          ? 'It names no client, bands the volumes and ships no evidence.'
          : 'The buyer gets this page, its evidence and your signature. Internal notes stay in the vault.'}
      </p>
      {preview?.kind === 'ready' && suite.holdouts > 0 && (
        <Notice tone="good">No passage matches a holdout.</Notice>
      )}
      {unscored > 0 && (
        <Notice tone="warn">
          <button type="button" className="link" onClick={() => showTraces(UNSCORED)}>
            {counted(unscored, 'unscored trace')}
          </button>{' '}
          will count as missing.
        </Notice>
      )}
      <div className="spread">
        <label className="choice">
          <input type="checkbox" checked={pdf} onChange={(event) => setPdf(event.target.checked)} />
          Add a PDF
        </label>
        <label className="choice">
          <input
            type="checkbox"
            checked={anonymous}
            disabled={Boolean(corrects)}
            onChange={(event) => onAnonymous(event.target.checked)}
          />
          Make it anonymous
        </label>
      </div>
      <PathField label="Save to folder" value={out} onChange={setOut} />
      {issue.isPending ? (
        <JobProgress tracked={issue.tracked} label="Signing" />
      ) : (
        <Button
          type="submit"
          kind="primary"
          icon={FileSignature}
          disabled={preview?.kind !== 'ready' || (corrects && (issue.isSuccess || !corrects.reason.trim()))}
        >
          Sign and save
        </Button>
      )}
      <FailureOrLeaks error={issue.error} />
      {issue.data && (
        <>
          <Notice tone="good">Signed and saved to {issue.data.out}</Notice>
          <p className="muted">Give the buyer your fingerprint by another route than the brief:</p>
          <div ref={scrollTo} className="code row">
            <code className="wrap spacer">{issue.data.fingerprint}</code>
            <CopyButton text={issue.data.fingerprint} what="the fingerprint" />
          </div>
        </>
      )}
    </Form>
  )
}

function scrollTo(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' })
}
