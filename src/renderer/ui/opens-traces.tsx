import type { ReactNode } from 'react'
import type { TraceFilter } from '#shared/api/traces.ts'
import { showTraces } from '../app/navigation.ts'
/** A figure that leads to the traces behind it. */
export function OpensTraces({
  filter,
  title = 'Open these traces',
  children,
}: {
  filter: TraceFilter
  title?: string
  children: ReactNode
}): ReactNode {
  return (
    <button type="button" className="opens" title={title} onClick={() => showTraces(filter)}>
      {children}
    </button>
  )
}
