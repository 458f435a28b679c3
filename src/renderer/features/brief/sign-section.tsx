import { FileSignature } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { BriefDraft, BriefPreview, Corrects } from '#shared/api/briefs.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { briefFolderName } from '#shared/text/brief-prose.ts'
import { counted } from '#shared/text/display.ts'
import { showTraces } from '../../app/navigation.ts'
import { useJob } from '../../client/jobs.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { Form, Select } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Notice } from '../../ui/notice.tsx'
import { PathField, useChosenPath } from '../../ui/path-field.tsx'
import { FailureOrLeaks } from '../holdouts/leaks.tsx'
import { type Edition, editionOf } from './use-brief.ts'

const UNSCORED = { result: 'unscored' } as const

const EDITION_MEANINGS: Record<Edition, string | null> = {
  buyer: null,
  owner: 'It names every holdout to the client under “Prepared for”, which is recorded as an exposure.',
  anonymous: 'It names no client, gives volumes in bands and ships no evidence.',
}

interface Props {
  suite: SuiteSummary
  only: Selection | undefined
  preview: BriefPreview | undefined
  draft: BriefDraft
  corrects: Corrects | undefined
  edition: Edition
  onEdition(edition: Edition): void
}

export function SignSection({ suite, only, preview, draft, corrects, edition, onEdition }: Props): ReactNode {
  const about = edition === 'anonymous' ? 'anonymous' : draft.client.trim() || suite.id
  const [out, setOut] = useChosenPath(
    `${briefFolderName(about)}-${new Date().toISOString().slice(0, 10)}${edition === 'owner' ? '-confidential' : ''}${corrects ? `-corrects-${corrects.number}` : ''}`,
  )
  const [hasPdf, setPdf] = useState(true)
  const unscored = useCall('traces.count', { suite: suite.id, filter: UNSCORED }).data ?? 0
  const issue = useJob('briefs.issue')
  const isUnaddressed = edition === 'owner' && !draft.client.trim()
  const sign = (): void =>
    issue.mutate({
      suite: suite.id,
      only,
      out,
      draft,
      corrects,
      pdf: hasPdf && 'if-possible',
      ...editionOf(edition, draft),
    })
  return (
    <Form className="section stack signing" aria-label="Sign this brief" onSubmit={sign}>
      {unscored > 0 && (
        <Notice tone="warn">
          <button type="button" className="link" onClick={() => showTraces(UNSCORED)}>
            {counted(unscored, 'unscored trace')}
          </button>{' '}
          will count as missing.
        </Notice>
      )}
      <div className="row">
        <Select<Edition>
          aria-label="Edition"
          value={edition}
          options={[
            ['buyer', 'For a buyer: holdouts stay unnamed'],
            ...(corrects ? [] : [['anonymous', 'Anonymous: to show to others'] as const]),
            ['owner', "For the tasks' owner: confidential"],
          ]}
          onChange={onEdition}
        />
        <label className="choice fixed">
          <input type="checkbox" checked={hasPdf} onChange={(event) => setPdf(event.target.checked)} />
          Add a PDF
        </label>
      </div>
      {EDITION_MEANINGS[edition] && <p className="muted small">{EDITION_MEANINGS[edition]}</p>}
      {issue.isPending ? (
        <JobProgress tracked={issue.tracked} label="Signing" />
      ) : (
        <div className="row bottom">
          <div className="spacer">
            <PathField label="Save to folder" value={out} onChange={setOut} />
          </div>
          <Button
            type="submit"
            kind="primary"
            icon={FileSignature}
            disabled={
              preview?.kind !== 'ready' ||
              isUnaddressed ||
              (corrects && (issue.isSuccess || !corrects.reason.trim()))
            }
          >
            Sign and save
          </Button>
        </div>
      )}
      <FailureOrLeaks error={issue.error} />
      {issue.data && (
        <>
          <Notice tone={issue.data.warnings.length > 0 ? 'warn' : 'good'}>
            {[
              `Signed as brief ${issue.data.number}, and saved to ${issue.data.out}`,
              ...issue.data.warnings,
            ].join('\n')}
          </Notice>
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
