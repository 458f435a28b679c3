import type { ReactNode } from 'react'
import type { Grading } from '#shared/model/playback.ts'
import { Notice } from '../../../ui/notice.tsx'
import { ScrollRegion } from '../../../ui/scroll-region.tsx'
import { TerminalText } from '../../../ui/terminal-text.tsx'

export function GradingNotes({ grading: { obstacle, dropped } }: { grading: Grading }): ReactNode {
  return (
    <>
      {obstacle && <Notice tone="warn">{obstacle}</Notice>}
      {dropped.length > 0 && (
        <Notice>Left out at grading, as tests, runners or binary files: {dropped.join(', ')}</Notice>
      )}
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
