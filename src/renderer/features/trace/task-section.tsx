import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/model/trace.ts'
import { go, showTraces } from '../../app/navigation.ts'
import { SplitBadge } from '../../ui/badges.tsx'
import { Facts } from '../../ui/facts.tsx'

export function TaskSection({
  trace: { task, taskVersion, packet, split },
}: {
  trace: TraceDetail
}): ReactNode {
  return (
    <section className="section stack">
      <div className="row">
        <h2 className="spacer">Task</h2>
        <button type="button" className="link" onClick={() => showTraces({ task })}>
          All its traces
        </button>
        <span className="muted">·</span>
        <button type="button" className="link" onClick={() => go({ name: 'task', task })}>
          Version {taskVersion}
        </button>
      </div>
      <Facts
        facts={[
          ['Title', packet.title],
          ['Split', <SplitBadge key="split" split={split} />],
          ['Domain', packet.domain ?? null],
          ['Category', packet.category],
          ['Difficulty', packet.difficulty ?? null],
        ]}
      />
    </section>
  )
}
