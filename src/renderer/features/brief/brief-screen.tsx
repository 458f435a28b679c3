import './brief.css'
import type { ReactNode } from 'react'
import type { SuiteSummary } from '#shared/api/suites.ts'
import { useJobCall } from '../../client/jobs.ts'
import { JobProgress } from '../../ui/job-progress.tsx'
import { Loaded } from '../../ui/loaded.tsx'
import { Markdown } from '../../ui/markdown.tsx'
import { ScrollRegion } from '../../ui/scroll-region.tsx'
import { Leaks } from '../holdouts/leaks.tsx'
import { SignSection } from './sign-section.tsx'
import { VerifySection } from './verify-section.tsx'

export function BriefScreen({ suite }: { suite: SuiteSummary }): ReactNode {
  const preview = useJobCall('briefs.preview', { suite: suite.id })
  return (
    <div className="with-aside">
      <ScrollRegion label="Preview">
        <div className="brief-paper">
          {preview.isPending ? (
            <JobProgress tracked={preview.tracked} label="Preparing the preview" />
          ) : (
            <Loaded query={preview}>
              {(data) =>
                data.kind === 'ready' ? <Markdown text={data.markdown} /> : <Leaks leaks={data.leaks} />
              }
            </Loaded>
          )}
        </div>
      </ScrollRegion>
      <aside className="scroll">
        <SignSection suite={suite} preview={preview.data} />
        <VerifySection />
      </aside>
    </div>
  )
}
