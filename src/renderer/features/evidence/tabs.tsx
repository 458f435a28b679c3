import type { ReactNode } from 'react'
import { AnswerView } from './answer-view.tsx'
import { CallsView } from './calls-view.tsx'
import { type Attachment, framesOf } from './images/image-frames.ts'
import { Gallery } from './images/images.tsx'
import type { EvidenceAction, Target } from './pane/pane.ts'
import type { ViewedTrace } from './pane/source.ts'
import { PatchView } from './patch/patch-view.tsx'
import { Phases } from './playback/phases.tsx'
import { Scrubber } from './playback/scrubber.tsx'
import { TestResults } from './test-results.tsx'
import { Transcript } from './transcript/transcript.tsx'

export interface Tab {
  name: string
  count?: number
  has: boolean
  content: ReactNode
}

export function tabsOf(trace: ViewedTrace, attachments: Attachment[]): Tab[] {
  const { stepCount } = trace
  const frames = framesOf(trace, attachments)
  return [
    {
      name: 'Answer',
      has: trace.output !== null && (stepCount === 0 || Boolean(trace.scoredWith)),
      content: <AnswerView trace={trace} />,
    },
    { name: 'Transcript', count: stepCount, has: stepCount > 0, content: <Transcript count={stepCount} /> },
    { name: 'Diff', has: trace.hasPatch, content: <PatchView /> },
    {
      name: 'Screenshots',
      count: frames.length,
      has: frames.length > 0,
      content: <Gallery frames={frames} />,
    },
    { name: 'Calls', has: trace.hasCalls, content: <CallsView /> },
    { name: 'Tests', has: trace.hasTests, content: <TestResults /> },
    { name: 'Phases', has: trace.hasPhases, content: <Phases trace={trace} /> },
    { name: 'Replay', has: stepCount > 1, content: <Scrubber trace={trace} /> },
  ]
}

export function tabOf(target: Target): string | undefined {
  if (target.kind === 'trace') return undefined
  if (target.kind === 'region') return 'Screenshots'
  if (target.kind === 'line' || target.kind === 'patch-line') return 'Diff'
  return target.step === null ? 'Answer' : 'Transcript'
}

/** The tab that an action opens when the view that shows has no use for it. */
export const HOMES: Partial<Record<EvidenceAction, string>> = {
  nextFailure: 'Transcript',
  previousFailure: 'Transcript',
  nextFile: 'Diff',
  previousFile: 'Diff',
  nextHunk: 'Diff',
  previousHunk: 'Diff',
}
