import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/trace.ts'

export function Scrubber(_: { trace: Pick<TraceDetail, 'traceId' | 'stepCount'> }): ReactNode {
  return null
}
