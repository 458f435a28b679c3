import { type ReactNode, useState } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import type { Selection } from '#shared/api/comparisons.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { CORRECTION_LABEL } from '#shared/text/brief-prose.ts'
import { go } from '../../app/navigation.ts'
import { useCall } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { AreaField } from '../../ui/field.tsx'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Leaks } from '../holdouts/leaks.tsx'
import { SelectionButton } from '../suite/selection-button.tsx'
import { ContentsSection } from './contents-section.tsx'
import { Paper } from './paper.tsx'
import { ProseSection } from './prose-section.tsx'
import { SignSection } from './sign-section.tsx'
import { type Edition, useBrief } from './use-brief.ts'
export function BriefScreen({
  suite,
  correcting,
}: {
  suite: SuiteSummary
  correcting: number | undefined
}): ReactNode {
  const saved = useCall('briefs.draft', { suite: suite.id, number: correcting }, { fresh: true })
  const selection = useCall('suites.selection', { suite: suite.id })
  return (
    <Loaded query={selection}>
      {(only) => (
        <Loaded query={saved}>
          {(draft) => (
            <Editor
              only={correcting === undefined ? only : undefined}
              suite={suite}
              saved={draft}
              correcting={correcting}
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
}

function Editor({ suite, only, saved, correcting }: Props): ReactNode {
  const [reason, setReason] = useState('')
  const corrects = correcting === undefined ? undefined : { number: correcting, reason }
  const [edition, setEdition] = useState<Edition>('buyer')
  // Once signed, a correction can't be previewed again: its brief is superseded.
  const isIssued = useCall('briefs.list', { suite: suite.id }).data?.some(
    ({ supersedes }) => supersedes === correcting,
  )
  const { draft, edit, saveError, preview, shown } = useBrief(suite.id, only, saved, edition, corrects)
  const [models, setModels] = useState<string[]>([])
  if (shown?.kind === 'ready' && shown.models !== models) setModels(shown.models)
  return (
    <div className="with-aside brief-screen">
      <ScrollRegion label="Preview">
        {shown?.kind === 'ready' && (!preview.error || isIssued) ? (
          <Paper html={shown.html} />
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
      <aside>
        <ScrollRegion label="Your words">
          {corrects && (
            <div className="section stack">
              <div className="row">
                <h2 className="spacer">Correcting brief {corrects.number}</h2>
                <Button kind="quiet" onClick={() => go({ name: 'brief' })}>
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
          <ProseSection draft={draft} error={saveError} onEdit={edit} />
          <ContentsSection
            draft={draft}
            models={models}
            warnings={shown?.kind === 'ready' ? shown.warnings : []}
            onEdit={edit}
          >
            {only && <SelectionButton suite={suite.id} only={only} />}
          </ContentsSection>
        </ScrollRegion>
        <SignSection
          suite={suite}
          only={only}
          preview={shown}
          draft={draft}
          corrects={corrects}
          edition={edition}
          onEdition={setEdition}
        />
      </aside>
    </div>
  )
}
