import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeFailure } from './mistakes.ts'

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert }

export function Notice({
  tone = 'info',
  children,
}: {
  tone?: keyof typeof ICONS
  children: ReactNode
}): ReactNode {
  const Icon = ICONS[tone]
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      <Icon />
      <div>{children}</div>
    </div>
  )
}

export function Failure({ error }: { error: Error | null }): ReactNode {
  return error && <Notice tone="bad">{describeFailure(error)}</Notice>
}
