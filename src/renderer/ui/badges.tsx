import { Check, CircleDashed, Globe, Lock, type LucideIcon, TriangleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Split } from '#shared/model/task.ts'
import { RESULT_LABELS, type TraceResult } from '#shared/model/trace.ts'

export const RESULT_LOOKS: Record<TraceResult, { icon: LucideIcon; tone: string }> = {
  passed: { icon: Check, tone: 'good' },
  'not-passed': { icon: X, tone: 'bad' },
  unscored: { icon: CircleDashed, tone: '' },
  error: { icon: TriangleAlert, tone: 'warn' },
}

export function ResultBadge({ result }: { result: TraceResult }): ReactNode {
  const { icon: Icon, tone } = RESULT_LOOKS[result]
  return (
    <span className={`badge ${tone}`}>
      <Icon />
      {RESULT_LABELS[result]}
    </span>
  )
}

export function SplitBadge({ split }: { split: Split }): ReactNode {
  return (
    <span className="badge">
      {split === 'holdout' ? (
        <>
          <Lock />
          Holdout
        </>
      ) : (
        <>
          <Globe />
          Public
        </>
      )}
    </span>
  )
}
