import type { ReactNode } from 'react'
import type { Grading } from '#shared/model/playback.ts'
import { droppedSentences } from '#shared/text/dropped.ts'
import { Notice } from '../../../ui/notice.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
import { TerminalText } from '../../../ui/terminal-text.tsx'

export function GradingNotes({ grading }: { grading: Grading }): ReactNode {
  return (
    <>
      {grading.obstacle && <Notice tone="warn">{grading.obstacle}</Notice>}
      {grading.dropped.length > 0 && <Notice>{droppedSentences(grading).join('\n')}</Notice>}
    </>
  )
}

export function Log({ text }: { text: string }): ReactNode {
  return (
    <ScrollRegion label="Test output">
      <pre className="section">
        <TerminalText text={text} />
      </pre>
    </ScrollRegion>
  )
}
