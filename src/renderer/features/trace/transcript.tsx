import { type ReactNode, useState } from 'react'
import { usePages } from '../../client/queries.ts'
import { Failure } from '../../ui/notice.tsx'
import { VirtualList } from '../../ui/virtual-list.tsx'
import { StepView } from './step-view.tsx'

export function Transcript({ traceId }: { traceId: string }): ReactNode {
  const steps = usePages('traces.steps', { traceId })
  // Held here, because a step that scrolls out of view is taken off the page.
  const [opened, setOpened] = useState<ReadonlySet<string>>(new Set())
  const toggle = (key: string): void => {
    const next = new Set(opened)
    if (!next.delete(key)) next.add(key)
    setOpened(next)
  }
  if (steps.error)
    return (
      <div className="empty">
        <Failure error={steps.error} />
      </div>
    )
  return (
    <VirtualList label="Transcript" items={steps.items} rowHeight={80} onNearEnd={steps.loadMore}>
      {(step, index) => (
        <StepView
          step={step}
          isLast={index === steps.items.length - 1}
          fold={(part) => ({
            isOpen: opened.has(`${index} ${part}`),
            onToggle: () => toggle(`${index} ${part}`),
          })}
        />
      )}
    </VirtualList>
  )
}
