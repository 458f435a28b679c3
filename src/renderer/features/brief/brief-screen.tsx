import './brief.css'
import { type ReactNode, useState } from 'react'
import type { BriefDraft } from '#shared/api/briefs.ts'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { useCall } from '../../client/queries.ts'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Failure } from '../../ui/notice.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Leaks } from '../holdouts/leaks.tsx'
import { IssuedSection } from './issued-section.tsx'
import { Paper } from './paper.tsx'
import { ProseSection } from './prose-section.tsx'
import { SignSection } from './sign-section.tsx'
import { useBrief } from './use-brief.ts'
import { VerifySection } from './verify-section.tsx'

export function BriefScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const saved = useCall('briefs.draft', { suite: suite.id }, { fresh: true })
  return <Loaded query={saved}>{(draft) => <Editor key={suite.id} suite={suite} saved={draft} />}</Loaded>
}

function Editor({ suite, saved }: { suite: SuiteSummary; saved: BriefDraft }): ReactNode {
  const [anonymous, setAnonymous] = useState(false)
  const { draft, edit, saveError, preview, shown } = useBrief(suite.id, saved, anonymous)
  return (
    <div className="with-aside">
      <ScrollRegion label="Preview">
        {shown?.kind === 'ready' && !preview.error ? (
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
        <ProseSection draft={draft} error={saveError} onEdit={edit} />
        <SignSection
          suite={suite}
          preview={shown}
          draft={draft}
          anonymous={anonymous}
          onAnonymous={setAnonymous}
        />
        <IssuedSection suite={suite.id} />
        <VerifySection />
      </aside>
    </div>
  )
}
