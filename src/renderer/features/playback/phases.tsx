import type { ReactNode } from 'react'
import type { TraceDetail } from '#shared/trace.ts'

export function Phases(_: { trace: Pick<TraceDetail, 'traceId' | 'packet'> }): ReactNode {
  return null
}
