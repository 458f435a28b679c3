import { FileQuestion } from 'lucide-react'
import { Tabs } from 'radix-ui'
import { lazy, type ReactNode, Suspense } from 'react'
import { showCount } from '#shared/display.ts'
import type { TraceDetail } from '#shared/trace.ts'
import { Empty } from '../../ui/empty.tsx'
import { Phases } from '../playback/phases.tsx'
import { Scrubber } from '../playback/scrubber.tsx'
import { AnswerView } from './answer-view.tsx'
import { CallsView } from './calls-view.tsx'
import { useEvidence } from './evidence-store.ts'
import { Gallery } from './images.tsx'
import { TestResults } from './test-results.tsx'
import { Transcript } from './transcript.tsx'

// Monaco is most of the app's size, and many traces have no patch.
const PatchView = lazy(async () => ({ default: (await import('./patch-view.tsx')).PatchView }))

export function Evidence({ trace }: { trace: TraceDetail }): ReactNode {
  const chosen = useEvidence((state) => state.tab)
  const { traceId, stepCount, imageList } = trace
  const tabs = [
    {
      name: 'Answer',
      has: trace.output !== null && trace.scoredWith !== null,
      content: <AnswerView trace={trace} />,
    },
    { name: 'Transcript', count: stepCount, has: stepCount > 0, content: <Transcript traceId={traceId} /> },
    {
      name: 'Diff',
      has: trace.hasPatch,
      content: (
        <Suspense>
          <PatchView traceId={traceId} />
        </Suspense>
      ),
    },
    {
      name: 'Images',
      count: imageList.length,
      has: imageList.length > 0,
      content: <Gallery images={imageList} />,
    },
    { name: 'Calls', has: trace.hasCalls, content: <CallsView traceId={traceId} /> },
    { name: 'Tests', has: trace.hasTests, content: <TestResults traceId={traceId} /> },
    {
      name: 'Phases',
      has: trace.packet.coding?.kind === 'phased' && stepCount > 0,
      content: <Phases trace={trace} />,
    },
    { name: 'Replay', has: stepCount > 1, content: <Scrubber trace={trace} /> },
  ].filter((tab) => tab.has)
  const current = tabs.find((tab) => tab.name === chosen) ?? tabs[0]
  if (!current) {
    return (
      <Empty icon={FileQuestion} title="No transcript or patch was recorded">
        The source holds only a result. If this run has trajectories or predictions, import them into this
        suite, and they will join this trace.
      </Empty>
    )
  }
  return (
    <Tabs.Root
      className="evidence"
      value={current.name}
      onValueChange={(tab) => useEvidence.setState({ tab })}
    >
      <Tabs.List className="tab-list" aria-label="Evidence">
        {tabs.map(({ name, count }) => (
          <Tabs.Trigger key={name} className="tab" value={name}>
            {name}
            {count !== undefined && <span className="badge">{showCount(count)}</span>}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map(({ name, content }) => (
        <Tabs.Content key={name} value={name} tabIndex={-1}>
          {content}
        </Tabs.Content>
      ))}
    </Tabs.Root>
  )
}
