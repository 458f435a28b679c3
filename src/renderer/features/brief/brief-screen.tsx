import type { Selection } from '#shared/api/comparisons.ts'
import { SelectionButton } from '../suite/selection-button.tsx'
import './brief.css'
import { type ReactNode, useState } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { CORRECTION_LABEL } from '#shared/text/brief-prose.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { AreaField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Leaks } from '../holdouts/leaks.tsx'
import { IssuedSection } from './issued-section.tsx'
import { Paper } from './paper.tsx'
import { ProseSection } from './prose-section.tsx'
import { NextMonthSection } from './rollover-dialog.tsx'
import { SignSection } from './sign-section.tsx'
import { useBrief } from './use-brief.ts'
import { VerifySection } from './verify-section.tsx'

export function BriefScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const [chosen, setChosen] = useState<{ suite: string; number?: number }>()
  const number = chosen?.suite === suite.id ? chosen.number : undefined
  const saved = useCall('briefs.draft', { suite: suite.id, number }, { fresh: true })
  const selection = useCall('suites.selection', { suite: suite.id })
  return (
    <Loaded query={selection}>
      {(only) => (
        <Loaded query={saved}>
          {(draft) => (
            <Editor
              only={number === undefined ? only : undefined}
              key={`${suite.id} ${number}`}
              suite={suite}
              saved={draft}
              correcting={number}
              onCorrect={(next) => setChosen({ suite: suite.id, number: next })}
            />
          )}
        </Loaded>
      )}
    </Loaded>
  )
}

interface Props {
  /** A correction keeps the comparison of the brief that it supersedes. */
  only: Selection | undefined
  suite: SuiteSummary
  saved: BriefDraft
  /** The number of the brief that this one would supersede. */
  correcting: number | undefined
  onCorrect(number: number | undefined): void
}

function Editor({ suite, only, saved, correcting, onCorrect }: Props): ReactNode {
  const [reason, setReason] = useState('')
  const corrects = correcting === undefined ? undefined : { number: correcting, reason }
  const [anonymous, setAnonymous] = useState(false)
  // Once signed, a correction can't be previewed again: its brief is superseded.
  const isIssued = useCall('briefs.list', { suite: suite.id }).data?.some(
    ({ supersedes }) => supersedes === correcting,
  )
  const { draft, edit, saveError, preview, shown } = useBrief(suite.id, only, saved, anonymous, corrects)
  return (
    <div className="with-aside">
      <ScrollRegion label="Preview">
        {shown?.kind === 'ready' && (!preview.error || isIssued) ? (
          <Paper html={shown.html} prose={anonymous ? null : draft} />
        ) : (
          <div className="brief-paper">
            <Failure error={preview.error} />
            {shown?.kind === 'blocked' && <Leaks leaks={shown.leaks} />}
            {!shown && !preview.error && (
              <JobProgress tracked={preview.tracked} label="Preparing the preview" />
            )}
          </div>
        )}
      </ScrollRegion>
      <aside className="scroll brief-tools">
        {corrects && (
          <div className="section stack">
            <div className="row">
              <h2 className="spacer">Correcting brief {corrects.number}</h2>
              <Button kind="quiet" onClick={() => onCorrect(undefined)}>
                Back to the next brief
              </Button>
            </div>
            <AreaField
              label={CORRECTION_LABEL}
              hint="Mend the scores first. What changed is computed, and printed beside your reason."
              value={reason}
              onChange={setReason}
            />
          </div>
        )}
        {only && (
          <div className="section">
            <SelectionButton suite={suite.id} only={only} />
          </div>
        )}
        <ProseSection draft={draft} isSaved={!corrects} error={saveError} onEdit={edit} />
        <SignSection
          suite={suite}
          only={only}
          preview={shown}
          draft={draft}
          corrects={corrects}
          anonymous={anonymous}
          onAnonymous={setAnonymous}
        />
        <IssuedSection suite={suite.id} onCorrect={onCorrect} />
        <NextMonthSection suite={suite.id} />
        <VerifySection />
      </aside>
    </div>
  )
}
