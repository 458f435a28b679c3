import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/trace.ts'
import { SplitBadge } from '../../ui/badges.tsx'
import { Facts } from '../../ui/facts.tsx'
import { LongText } from '../../ui/long-text.tsx'

export function TaskSection({ trace: { packet, split } }: { trace: TraceDetail }): ReactNode {
  return (
    <section className="section stack">
      <h2>Task</h2>
      <Facts
        facts={[
          ['Title', packet.title],
          ['Split', <SplitBadge key="split" split={split} />],
          ['Domain', packet.domain ?? null],
          ['Category', packet.category],
          ['Difficulty', packet.difficulty ?? null],
          [
            'Expected output',
            packet.expectedOutput && (
              <LongText key="expected" text={packet.expectedOutput.trim()} limit={160} />
            ),
          ],
        ]}
      />
    </section>
  )
}
