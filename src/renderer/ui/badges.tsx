import {
  Check,
  CircleDashed,
  Globe,
  History,
  Lock,
  type LucideIcon,
  Scale,
  TriangleAlert,
  X,
} from 'lucide-react'
import type { ReactNode } from 'react'
import type { Split } from '#shared/model/task.ts'
import { RESULT_LABELS, type Resulting, resultOf, type TraceResult } from '#shared/model/trace.ts'
import { resultLabel } from '#shared/text/counting.ts'
import { GLOSSARY } from './glossary.tsx'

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

/** What a trace counts as. */
export function CountBadge({ trace }: { trace: Resulting }): ReactNode {
  if (!trace.earlier && trace.counted?.countedAs !== 'disputed')
    return <ResultBadge result={resultOf(trace)} />
  return (
    <span className={`badge ${trace.earlier ? '' : 'warn'}`}>
      {trace.earlier ? <History /> : <Scale />}
      {resultLabel(trace)}
    </span>
  )
}

export function SplitBadge({ split }: { split: Split }): ReactNode {
  return (
    <span className="badge" title={split === 'holdout' ? GLOSSARY.holdout : undefined}>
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
