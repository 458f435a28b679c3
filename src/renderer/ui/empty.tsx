import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'

interface Props {
  icon: LucideIcon
  title: string
  /** What to do next. */
  children: ReactNode
  action?: ReactNode
}

export function Empty({ icon: Icon, title, children, action }: Props): ReactNode {
  return (
    <div className="empty">
      <Icon />
      <h2>{title}</h2>
      <p>{children}</p>
      {action && <div className="row">{action}</div>}
    </div>
  )
}
